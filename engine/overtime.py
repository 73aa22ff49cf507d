"""Overtime: once a round or a game has run long, garbage falls on the players, ever more of it."""

from collections.abc import Sequence

from engine import events
from engine.board import OUT, WON, Board
from engine.controls import TICKS_PER_SECOND

_WAVE_TICKS = 5 * TICKS_PER_SECOND
_TICKS_A_PIECE = 150


class Overtime:
    """A wave comes every five seconds, and holds two pieces for each five seconds overdue."""

    def __init__(
        self, due: int, a_level: int, latest: int, boards: Sequence[Board], log: list[events.Event]
    ) -> None:
        """In ticks of play: it is `due`, and each level gained puts it off, up to the `latest`."""
        self.begun = False  # for anyone. A level gained can lift it again.
        self._due, self._a_level, self._latest = due, a_level, latest
        self._boards = boards
        self._log = log
        self._ticks = 0

    @property
    def ticks_left(self) -> int:
        """Until it begins for the first of those still playing; negative once it has."""
        return min(map(self.ticks_left_for, self._playing() or self._boards))

    def is_within(self, ticks: int) -> bool:
        """Whether it begins in so many ticks or fewer, or has begun."""
        soon = self._ticks + ticks
        return (soon >= self._due or soon >= self._latest) and self.ticks_left <= ticks

    def ticks_left_for(self, board: Board) -> int:
        return min(self._due + self._a_level * (board.level - 1), self._latest) - self._ticks

    def tick(self) -> None:
        self._ticks += 1
        if self._ticks < self._due and self._ticks < self._latest:
            return
        was_begun, self.begun = self.begun, self.ticks_left <= 0
        if self.begun and not was_begun:
            self._log.append(events.OvertimeBegan())
        if self._ticks % _WAVE_TICKS == 0:
            for board in self._playing():
                board.waiting_garbage += max(0, -self.ticks_left_for(board) // _TICKS_A_PIECE)

    def _playing(self) -> list[Board]:
        return [board for board in self._boards if board.phase not in (OUT, WON)]
