"""What a payment input tells: its events to the books, and its status and trace to the menu."""

import os
from collections import deque
from collections.abc import Collection, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from cabinet.coins.protocols.pulse_shape import Closure
from cabinet.errors import CabinetError
from cabinet.settings.inputs import ACCEPTOR


class Payment(NamedTuple):
    value: int  # Minor units. Only a token may have 0: it then counts as one coin of the price.
    kind: str = "coin"  # coin, note, card or token. A token adds no money to the books.
    input: str = ACCEPTOR
    currency: str = ""  # The cabinet's when it was paid; empty if it had none.

    @property
    def token(self) -> bool:
        return self.kind == "token"


class Fault(NamedTuple):
    kind: str  # One lower-case word, such as rejected, jam, fraud, hardware, lost or reset.
    detail: str  # For the operator to read.


class Checkpoint(NamedTuple):
    """How far a ccTalk device's events have been counted. One is kept for each input and serial."""

    serial: int
    counter: int
    pairs: bytes  # The reply's five event pairs, which tell a reset from a wrap.
    input: str = ACCEPTOR
    memo: str = ""  # The driver's own, such as the note that it is about to stack.


@dataclass(frozen=True)
class Batch:
    """Stored in one transaction, all of it or none, and once however often it is sent."""

    payments: tuple[Payment, ...] = ()
    faults: tuple[Fault, ...] = ()
    checkpoint: Checkpoint | None = None
    test: bool = False  # Taken in the coin test: counted apart, with no credit.
    doubtful: tuple[Payment, ...] = ()  # May be in the cash box. No credit, and not takings.
    input: str = ACCEPTOR
    returned: tuple[Payment, ...] = ()  # Handed back to the player.
    id: str = field(default_factory=lambda: os.urandom(8).hex())


class PaymentSink(Protocol):
    """No call waits for the disk."""

    def take(self, batch: Batch) -> Future[bool]:
        """Gives True once it is on the disk, or False if the disk refused and it is held."""

    def checkpoints(self) -> Sequence[Checkpoint] | None:
        """The latest for each input and serial. None until the records have been read."""

    def inputs_heard(self) -> Collection[str]:
        """Those that have ever sent a payment."""


class Offline(CabinetError):
    """Money now would not count. The message says why, for the operator."""


class InputStatus(NamedTuple):
    name: str = ""
    kind: str = "coin"  # As set, or as the device says.
    online: bool = False
    problem: str = ""  # Why it is offline. Empty while connecting.
    problem_kind: str = ""  # One word, as a fault's: offline, jam, full or hardware.
    identity: str = ""
    values: tuple[int, ...] = ()  # Read from the device, or seen so far; listed or not.
    hint: str = ""  # Something to mend that does not stop money from counting.
    tested: int = 0  # Test payments since the input was last changed, and their sum.
    tested_money: int = 0
    last_tested: tuple[int, ...] = ()  # The values of the latest few.
    closures: tuple[Closure, ...] = ()  # Of the latest coin on a pulse wire.
    in_use: bool = False  # From a probe: another program, such as the kiosk, has the port.


_LINES_KEPT = 200
_BYTES_A_LINE = 16


class Trace:
    """Written by the input's thread, read by any."""

    def __init__(self) -> None:
        self._lines: deque[str] = deque(maxlen=_LINES_KEPT)

    def lines(self) -> list[str]:
        return list(self._lines.copy())

    def note(self, text: str) -> None:
        self._lines.append(text)

    def received(self, data: bytes) -> None:
        self._dump("<", data)

    def sent(self, data: bytes) -> None:
        self._dump(">", data)

    def decoded(self, event: Payment | Fault) -> None:
        if isinstance(event, Fault):
            self.note(f"{event.kind}: {event.detail}")
        else:
            self.note(f"{event.kind} {event.value}" if event.value else event.kind)

    def _dump(self, arrow: str, data: bytes) -> None:
        for start in range(0, len(data), _BYTES_A_LINE):
            self.note(f"{arrow} {data[start : start + _BYTES_A_LINE].hex(' ').upper()}")
