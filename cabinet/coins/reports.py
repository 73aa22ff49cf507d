"""What an acceptor tells the books."""

from typing import NamedTuple, Protocol


class Coin(NamedTuple):
    value: int  # In the acceptor's unit.
    token: bool = False  # Counts as one coin of the price, whatever `coin_value` is.


class Fault(NamedTuple):
    kind: str  # One lower-case word, such as rejected, jam, fraud, hardware, lost or reset.
    detail: str  # For the operator to read.


class Checkpoint(NamedTuple):
    """How far a ccTalk device's events have been counted."""

    serial: int
    counter: int
    pairs: bytes  # The reply's five event pairs, which tell a reset from a wrap.


class Report(NamedTuple):
    """Stored in one transaction: all of it or none."""

    coins: tuple[Coin, ...] = ()
    faults: tuple[Fault, ...] = ()
    checkpoint: Checkpoint | None = None
    test: bool = False  # Taken in the coin test: counted apart, with no credit.


class CoinSink(Protocol):
    """Called from the acceptor's thread, never from the frame loop."""

    def take(self, report: Report) -> None:
        """Return once the report is stored (or held in memory, if the disk refuses it)."""

    def checkpoint(self, serial: int) -> Checkpoint | None:
        """The last checkpoint taken for this device, if there is one."""
