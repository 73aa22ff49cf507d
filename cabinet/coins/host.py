"""What a driver runs in: one input's status, log and lockout, and where it hands in its events."""

import threading
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from cabinet import log
from cabinet.coins.events import Batch, Checkpoint, Fault, InputStatus, Payment, Trace
from cabinet.coins.outbox import Outbox, Pending
from cabinet.coins.protocols.pulse_shape import Closure
from cabinet.hardware.coin_lines import CoinOutputs
from cabinet.language import _
from cabinet.settings.inputs import Input

BURST = 10
REFILL_SECONDS = 600.0


class FaultLimit:
    """Lets through a burst of each kind, then one every ten minutes with a count of the rest."""

    def __init__(self) -> None:
        self._rested_at: dict[str, float] = {}  # When each kind has its whole burst again.
        self._held_back: Counter[str] = Counter()

    def admit(self, fault: Fault, now: float) -> Fault | None:
        rested_at = max(now, self._rested_at.get(fault.kind, now))
        if rested_at - now > (BURST - 1) * REFILL_SECONDS:
            self._held_back[fault.kind] += 1
            return None
        self._rested_at[fault.kind] = rested_at + REFILL_SECONDS
        if skipped := self._held_back.pop(fault.kind, 0):
            words = _("{fault} (and {n} more not listed)", fault=fault.detail, n=skipped)
            return Fault(fault.kind, words)
        return fault


IN_FLIGHT_SECONDS = 0.25  # A coin that is past the gate as it shuts is reported within this.
_MOST_VALUES = 32
_MOST_TESTED = 8


@dataclass(repr=False, eq=False)
class Policy:
    """What the cabinet asks of every input."""

    welcome: bool = False
    testing: bool = False
    by_value: bool = False  # The price is in money, so a larger coin buys more.
    names: frozenset[str] = frozenset()  # Of all the inputs.


class Lockout(NamedTuple):
    is_open: bool = False
    moved_at: float = float("-inf")


class Host:
    """Only `tend` and the attributes may be used outside the input's own thread."""

    def __init__(
        self,
        source: Input,
        policy: Policy,
        outbox: Outbox,
        outputs: CoinOutputs,
        clock: Callable[[], float],
    ) -> None:
        self.source, self.policy, self.outbox, self.clock = source, policy, outbox, clock
        self.trace = Trace()
        self.lockout = Lockout()
        self.has_been_online = False
        self.testing = False  # Follows the policy, but never in the middle of a payment.
        self.leaving = False
        # A driver sets these two for as long as it is connected.
        self.mid_payment: Callable[[], bool] = bool
        self.needs_power = False  # Open the lockout though offline: it may switch the supply.
        self._status = InputStatus(source.name, source.kind)
        self._outputs = outputs
        self._limit = FaultLimit()
        self._known: set[Payment] = set()
        self._caught_up = False
        self._logged_online: bool | None = None
        self._lock = threading.Lock()

    @property
    def status(self) -> InputStatus:
        status, source = self._status, self.source
        if problem := self.outbox.problem:
            status = status._replace(online=False, problem=problem, problem_kind="offline")
        if problems := self._outputs.problems:
            hint = problems.get(source.lockout) or problems.get(source.meter)
            status = status._replace(hint=hint or status.hint)
        return status

    @property
    def wants_money(self) -> bool:
        policy = self.policy
        return (policy.welcome or policy.testing) and not (self.leaving or self.outbox.problem)

    def tend(self) -> None:
        """Move the lockout. It never shuts on a payment that has begun."""
        with self._lock:
            busy = self.mid_payment()
            if not busy:
                self.testing = self.policy.testing
            wanted = self.wants_money and (self._status.online or self.needs_power)
            if wanted != self.lockout.is_open and (wanted or not busy):
                self.lockout = Lockout(wanted, self.clock())
                self._outputs.admit(self.source.lockout, wanted)

    def describe(self, identity: str, money: Iterable[Payment], kind: str = "") -> None:
        self._known = set(money)
        self._show(identity=identity, kind=kind or self.source.kind, values=values_of(self._known))

    def saw(self, payment: Payment) -> None:
        if len(self._known) < _MOST_VALUES:
            self._known.add(payment)
            self._show(values=values_of(self._known))

    def hint(self, text: str) -> None:
        if text != self._status.hint:
            self._show(hint=text)

    def measured(self, closures: tuple[Closure, ...]) -> None:
        if closures is not self._status.closures:
            self._show(closures=closures)

    def go_online(self) -> None:
        if not self._status.online:
            self._show(online=True, problem="", problem_kind="")
            self._logged_online = self.has_been_online = self._caught_up = True
            self.tend()
            self.trace.note("online")
            self._log("online", protocol=self.source.protocol)

    def go_offline(self, problem: str, kind: str = "offline") -> None:
        is_news = problem not in ("", self._status.problem)
        self._show(online=False, problem=problem, problem_kind=kind if problem else "")
        self.tend()
        if is_news or self._logged_online is not False:
            self._logged_online = False
            self._log("offline", **({"problem": problem} if problem else {}))
        if is_news:
            self.deliver([Fault(kind, problem)])

    def disconnect(self) -> None:
        """The driver has gone. That is no fault in itself."""
        self.mid_payment, self.needs_power, self._caught_up = bool, False, False
        self._show(online=False)
        self.tend()

    def deliver(
        self,
        events: Sequence[Payment | Fault],
        checkpoint: Checkpoint | None = None,
        *,
        doubtful: Sequence[Payment] = (),
        returned: Sequence[Payment] = (),
        test: bool | None = None,
    ) -> Pending | None:
        """Have these events, and the checkpoint that they lead to, stored in one transaction."""
        payments, faults = [], []
        for event in events:
            self.trace.decoded(event)
            if isinstance(event, Payment):
                payments.append(self._stamped(event))
            elif admitted := self._limit.admit(event, self.clock()):
                faults.append(admitted)
        if not (payments or faults or checkpoint or doubtful or returned):
            return None
        if test is None:
            # What a device reports before it is online was put in earlier, by a player.
            test = self.testing and self._caught_up
        if test and payments:
            money = self._status.tested_money + sum(paid.value for paid in payments)
            self._show(tested=self._status.tested + len(payments), tested_money=money)
            values = (*self._status.last_tested, *(paid.value for paid in payments))
            self._show(last_tested=values[-_MOST_TESTED:])
        unsure = tuple(map(self._stamped, doubtful))
        batch = Batch(tuple(payments), tuple(faults), checkpoint, test, unsure, self.source.name)
        batch = replace(batch, returned=tuple(map(self._stamped, returned)))
        return self.outbox.post(batch, self._click_meter)

    def _stamped(self, payment: Payment) -> Payment:
        return payment._replace(input=self.source.name, currency=self.source.currency)

    def _click_meter(self, batch: Batch) -> None:
        if not batch.test:
            self._outputs.count(self.source.meter, len(batch.payments))

    def _show(self, **changes: Any) -> None:
        self._status = self._status._replace(**changes)

    def _log(self, state: str, **details: str) -> None:
        log.event("acceptor", state=state, input=self.source.name, **details)


def values_of(money: Iterable[Payment]) -> tuple[int, ...]:
    """A token of no worth shows as 1."""
    return tuple(sorted({paid.value or 1 for paid in money}))
