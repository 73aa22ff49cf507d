"""Where a driver hands in what it finds: on to the books, the status, the log and the pins."""

import threading
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from cabinet import log
from cabinet.coins.fault_limit import FaultLimit
from cabinet.coins.reports import Checkpoint, Coin, CoinSink, Fault, Report
from cabinet.coins.status import AcceptorStatus, has_mixed_values
from cabinet.coins.trace import Trace
from cabinet.hardware.coin_lines import CoinOutputs
from cabinet.settings.table import AcceptorSettings

_MOST_VALUES = 32


class Till:
    """Only `allow` and the attributes may be used outside the acceptor's thread."""

    def __init__(
        self, sink: CoinSink, outputs: CoinOutputs, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.status = AcceptorStatus()
        self.trace = Trace()
        self.clock = clock
        self.wants_coins = False
        self._testing = False
        self._sink = sink
        self._outputs = outputs
        self._settings = AcceptorSettings()
        self._limit = FaultLimit()
        self._unsent: list[Report] = []
        self._logged_online: bool | None = None
        self._device_hint = ""
        self._lockout_lock = threading.Lock()

    def allow(self, *, coins: bool, testing: bool) -> None:
        """Acts on the lockout at once, even while the acceptor's thread waits for the disk."""
        self._testing = testing
        self.wants_coins = coins
        self._drive_lockout()

    def follow(self, settings: AcceptorSettings) -> None:
        self._settings = settings
        self._show()

    def describe(self, identity: str, values: Iterable[int]) -> None:
        self._show(identity=identity, values=tuple(sorted(set(values)))[:_MOST_VALUES])

    def saw_value(self, value: int) -> None:
        self.describe(self.status.identity, (*self.status.values, value))

    def hint(self, text: str) -> None:
        if text != self._device_hint:
            self._device_hint = text
            self._show()

    def go_online(self) -> None:
        if not self.status.online:
            self._show(online=True, problem="")
            self._drive_lockout()
            self._logged_online = True
            self.trace.note("online")
            log.event("acceptor", state="online", protocol=self._settings.protocol)

    def go_offline(self, problem: str) -> None:
        is_news = problem != self.status.problem
        self._show(online=False, problem=problem)
        self._drive_lockout()
        if self._logged_online is not False:
            self._logged_online = False
            log.event("acceptor", state="offline", problem=problem or "none is connected")
        if problem and is_news:
            self.deliver([Fault("offline", problem)])

    def disconnect(self) -> None:
        """Go offline on purpose, which is no fault."""
        self._show(online=False)
        self._drive_lockout()

    def forget_device(self) -> None:
        self._device_hint = ""
        self.status = AcceptorStatus()
        self._drive_lockout()
        if self._logged_online:
            self.go_offline("")

    def checkpoint(self, serial: int) -> Checkpoint | None:
        return self._sink.checkpoint(serial)

    def deliver(self, events: Sequence[Coin | Fault], checkpoint: Checkpoint | None = None) -> None:
        """Store these events, and the checkpoint that they lead to, in one transaction."""
        coins, faults = [], []
        for event in events:
            self.trace.decoded(event)
            if isinstance(event, Coin):
                coins.append(event)
                continue
            self._show(last_fault=event)
            if admitted := self._limit.admit(event, self.clock()):
                faults.append(admitted)
        report = Report(tuple(coins), tuple(faults), checkpoint, self._testing)
        if coins and checkpoint is None:
            # The device will not tell of these again, so they must outlive an exception.
            self._unsent.append(report)
            self.send_unsent()
        elif faults or checkpoint:
            self._store(report)

    def send_unsent(self) -> None:
        while self._unsent:
            self._store(self._unsent[0])
            del self._unsent[0]

    def _store(self, report: Report) -> None:
        self._sink.take(report)
        if not report.test:
            self._outputs.count(len(report.coins))

    def _show(self, **changes: Any) -> None:
        status = self.status._replace(**changes)
        self.status = status._replace(
            hint=self._outputs.problem or self._device_hint,
            mixed_values=has_mixed_values(self._settings, status.values),
        )

    def _drive_lockout(self) -> None:
        with self._lockout_lock:
            self._outputs.admit(self.wants_coins and self.status.online)
