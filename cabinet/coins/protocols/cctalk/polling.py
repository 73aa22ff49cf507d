"""Polls a device, and stores each event exactly once. `notes` adds what a validator needs."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from cabinet.coins.events import Checkpoint, Fault, Offline, Payment
from cabinet.coins.host import IN_FLIGHT_SECONDS, Host
from cabinet.coins.outbox import Pending
from cabinet.coins.protocols.cctalk import buffer, codes, identity
from cabinet.coins.protocols.cctalk.buffer import Memo, last_checkpoint, memo_of
from cabinet.coins.protocols.cctalk.bus import TRIES, Bus, Inhibits, SelfCheck
from cabinet.coins.protocols.cctalk.frames import Header
from cabinet.language import _
from cabinet.settings.tiers import POSITIONS

REST_SECONDS = 0.05
_CHECK_SECONDS = 1.0
_EVENTS_SIZE = (buffer.REPLY_SIZE,)
# A crash loses no money for as long as all that is unstored is still in the device's buffer.
_MOST_UNSTORED, _LONGEST_UNSTORED_SECONDS = 3, 1.0
_TIMES_TEN, _TOKEN_CODE = 0x80, 255  # In the coin value format.
_MOST_UNREAD = 255  # A count that is further ahead comes from use in another machine.


class Uncredited(NamedTuple):
    """Money that earns nothing: it was handed back, or else it may be in the cash box."""

    fault: Fault
    money: Sequence[Payment]  # With a value of 0 where that is not known.
    returned: bool = False


Event = Payment | Fault | Uncredited


class PollingDriver(ABC):
    """Money is only ever enabled once the buffer has been read and stored."""

    events_header: Header
    poll_seconds: float
    keeps_money_unasked = True  # Not so a validator with escrow, whose every note is stored first.

    def __init__(self, bus: Bus, inhibits: Inhibits, device: identity.Identity, host: Host) -> None:
        self._bus, self._inhibits, self._device, self._host = bus, inhibits, device, host
        self._source, self._clock = host.source, host.clock
        self._open_mask = device.mask(self._source)
        self._self_check = SelfCheck(bus, self._clock)
        self._last = last_checkpoint(host, device.serial or 0)
        self._memo = memo_of(self._last) if self._last else Memo()
        if self._last and self._last.input != self._source.name:
            self._memo = self._memo._replace(renamings=self._memo.renamings + 1)
        self._memo = self._memo._replace(address=self._source.address)
        self._baseline: Pending | None = None
        self._started = False
        self._polled_at = self._checked_at = self._clock()
        self._must_reopen = False
        self._must_count, self._lost = False, 0  # Events lost since the last count.
        self._silent = set(device.silent)
        self._to_ask_again = sorted(device.silent) if device.is_named else []

    def start(self) -> None:
        # It is switched off with the cabinet every night, and that reset is no fault.
        self._poll_and_count(reset_is_fault=self._host.has_been_online)
        if self._last and self._last.input != self._source.name:
            self._store([])
        self._baseline = next(reversed(self._host.outbox.waiting(self._source.name)), None)
        if not self._open_mask:
            raise Offline(self._device.nothing_listed(self._source))
        self._self_check.run_if_due()
        self._started, self._bus.tracing = True, False
        self._polled_at = self._clock() - self.poll_seconds
        self.step()

    def step(self) -> None:
        wanted = self._wanted_mask()
        if self._inhibits.mask and not wanted:
            self._inhibits.set(0)
        wait = self._polled_at + self.poll_seconds - self._clock()
        if wait > 0 and wanted == self._inhibits.mask:
            self._bus.rest(min(wait, REST_SECONDS))
            return
        if self._clock() - self._checked_at > _CHECK_SECONDS and not self._is_busy():
            # Neither a reset nor a swap shows in a counter that was 0 already.
            self._checked_at = self._clock()
            self._check_serial(may_be_busy=True)
            self._must_reopen |= self._inhibits.may_be_lost()
            if self._to_ask_again:
                self._ask_again(self._to_ask_again.pop(0), 1)
        if self._must_count:
            self._poll_and_count()
        else:
            self._poll()
        self._act()
        wanted = self._wanted_mask()
        if self._must_reopen or wanted != self._inhibits.mask:
            self._set_inhibits(wanted)
            self._must_reopen = False
        if stoppage := self._stoppage():
            self._host.go_offline(stoppage.detail, stoppage.kind)
        elif self._is_ready():
            self._host.go_online()
        self._run_self_check()

    def finish(self) -> None:
        self._inhibits.set(0)
        until = self._clock() + IN_FLIGHT_SECONDS
        while self._clock() < until:
            self._bus.rest(REST_SECONDS)
        self._poll()

    @abstractmethod
    def _read(self, new: buffer.NewEvents, events: list[Event]) -> None:
        """Store these events, and what the new ones mean."""

    def _act(self) -> None:  # noqa: B027
        """Whatever follows from a buffer that has just been read."""

    def _is_credit(self, position: int, code: int) -> bool:
        return position != 0

    def _is_busy(self) -> bool:
        return False

    def _set_inhibits(self, mask: int) -> None:
        self._inhibits.set(mask)

    def _run_self_check(self) -> None:
        self._self_check.run_if_due()

    def _stoppage(self) -> Fault | None:
        """Why it can take no money, though it answers."""
        return codes.self_check_fault(self._self_check.code) if self._self_check.code else None

    def _must_inhibit(self) -> bool:
        return bool(self._stoppage())

    def _is_ready(self) -> bool:
        return self._baseline is None or self._baseline.on_disk is not None

    def _wanted_mask(self) -> int:
        unstored = self._host.outbox.waiting(self._source.name)
        is_behind = bool(unstored) and (
            len(unstored) > _MOST_UNSTORED
            or self._clock() - unstored[0].posted_at > _LONGEST_UNSTORED_SECONDS
        )
        is_able = self._is_ready() and not (is_behind or self._must_inhibit())
        return self._open_mask if is_able and self._host.wants_money else 0

    def _store(self, events: Sequence[Event], test: bool | None = None) -> Pending | None:
        assert self._last
        self._last = self._last._replace(input=self._source.name, memo=str(self._memo))
        unpaid = [event for event in events if isinstance(event, Uncredited)]
        return self._host.deliver(
            [event.fault if isinstance(event, Uncredited) else event for event in events],
            self._last,
            doubtful=[money for event in unpaid if not event.returned for money in event.money],
            returned=[money for event in unpaid if event.returned for money in event.money],
            test=test,
        )

    def _poll_and_count(self, *, reset_is_fault: bool = True) -> None:
        """The device's own count shows money whose events were overwritten, or wiped by a reset."""
        count, before = None, self._last
        if self.keeps_money_unasked and self._device.serial is not None:
            reply = self._bus.ask_confirmed(Header.ACCEPT_COUNTER, (3,))
            count = None if reply is None else int.from_bytes(reply, "little")
        if before is None:
            self._memo = self._memo._replace(accepted=count)
        self._poll(reset_is_fault=reset_is_fault)
        # If an event came meanwhile, the count may be from before it or after.
        self._must_count = before is not None and self._last is not before
        expected = self._memo.accepted
        if self._must_count:
            return
        lost, self._lost = self._lost, 0
        if count == expected:
            return
        unread = -1 if count is None or expected is None else count - expected
        if not 0 <= unread <= _MOST_UNREAD:
            unread = lost
        self._memo = self._memo._replace(accepted=count)
        words = _("payments that may have been kept with no credit: {count}", count=unread)
        self._store([self._doubtful("doubtful", words, unread)] if unread else [])

    def _poll(self, *, reset_is_fault: bool = True) -> None:
        self._polled_at = self._clock()
        last = self._last
        seen = last and bytes([last.counter]) + last.pairs
        reply = self._bus.require(self.events_header, _EVENTS_SIZE)
        if reply != seen:
            reply = self._bus.confirm(reply, self.events_header, _EVENTS_SIZE)
        if reply == seen:
            return
        if not self._bus.tracing:
            self._bus.trace_last_exchange()
        now = Checkpoint(self._device.serial or 0, reply[0], reply[1:])
        # With no checkpoint, the buffer's money belongs to whoever had the device before.
        new = buffer.new_events(last or now, now)
        self._check_serial(may_be_busy=not new.reset)  # Another device's buffer looks like a reset.
        self._last = now
        for position in self._silent.intersection(position for position, _code in new.pairs):
            self._silent.remove(position)
            self._ask_again(position, 2 * TRIES)
        self._must_reopen |= new.reset
        events: list[Event] = []
        if new.reset and reset_is_fault:
            events.append(Fault("reset", _("the acceptor restarted: check its power")))
        unread = new.lost if self.keeps_money_unasked else 0
        if (accepted := self._memo.accepted) is not None:
            accepted += sum(self._is_credit(*pair) for pair in new.pairs)
            self._memo = self._memo._replace(accepted=accepted)
            self._must_count |= bool(new.reset or new.lost)
            self._lost, unread = self._lost + unread, 0  # The count will say how many were money.
        if new.lost:
            words = _("{count} events were overwritten, and may be money", count=new.lost)
            events.append(self._doubtful("lost", words, unread))
        self._read(new, events)

    def _ask_again(self, position: int, enough: int) -> None:
        """Noise can pass for silence about an ID, and would refuse or misprice that money."""
        if identity.names_position(self._bus, self._device.kind, position, enough):
            raise Offline("")  # The next connection reads them all afresh.

    def _check_serial(self, *, may_be_busy: bool) -> None:
        serial = self._device.serial
        if serial is not None and identity.is_swapped(self._bus, serial, may_be_busy=may_be_busy):
            raise Offline(_("The acceptor was swapped for another"))

    def _doubtful(self, kind: str, words: str, pieces: int = 1) -> Uncredited:
        return Uncredited(Fault(kind, words), [Payment(0, self._device.kind)] * pieces)

    def _kept(self, position: int) -> Payment | Uncredited:
        """It is in the cash box, so it counts even if it is not listed, if its worth is known."""
        money = self._device.money
        if name := money.refused.get(position):
            words = _("{money} was kept though refused: no credit was given", money=name)
            return self._doubtful("foreign", words)
        is_coin = self._device.kind == "coin" and position in POSITIONS
        paid = money.ours.get(position) or (is_coin and identity.unnamed_coin(self._source))
        words = _("money of unknown type {type} was kept: no credit was given", type=position)
        return paid or self._doubtful("doubtful", words)


class CoinDriver(PollingDriver):
    events_header = Header.EVENTS
    poll_seconds = 0.1

    def _read(self, new: buffer.NewEvents, events: list[Event]) -> None:
        events += [event for pair in new.pairs if (event := self._event(*pair))]
        if any(isinstance(event, Fault) and event.kind in ("jam", "hardware") for event in events):
            self._self_check.run_soon()
        self._store(events)

    def _event(self, position: int, code: int) -> Event | None:
        if position:
            return (
                self._by_value(position) if self._device.counts_in_values else self._kept(position)
            )
        fault = codes.fault_for(code)
        if code == codes.SWALLOWED_COIN:
            return self._doubtful("doubtful", _("a coin was swallowed: no credit was given"))
        if fault and code in codes.INHIBITED_COINS:
            coin = self._device.money.ours.get(codes.INHIBITED_COINS.index(code) + 1)
            return Uncredited(fault, [coin] if coin else [], returned=True)
        return fault

    def _by_value(self, code: int) -> Payment | Uncredited:
        if code == _TOKEN_CODE:
            return Payment(self._source.value, "token")
        number = (code & ~_TIMES_TEN) * (10 if code & _TIMES_TEN else 1)
        money = self._device.money
        # Where the IDs have fractions, the code may be in either unit.
        value = number if number in money.stated else number * money.unit
        if position := money.stated.get(Fraction(value)):
            return self._kept(position)
        if money.refused or not value or value < identity.smallest_coin(self._source.currency):
            words = _("{money} was kept though refused: no credit was given", money=number)
            return self._doubtful("foreign", words)
        payment = Payment(value, self._source.kind)
        self._host.saw(payment)
        return payment
