"""A character beside a field, reacting to what happens in it."""

import math

from cabinet.view import cast
from engine import events
from engine.board import OUT, WON, Board
from engine.session import ROUND_OVER, Session

_REACTION_TICKS = 50


class Actor:
    def __init__(self, session: Session, board: Board) -> None:
        self.who = cast.playing(session, board.side)
        self._session, self._board = session, board
        self._reaction, self._ticks_left = "idle", 0
        self.shown_score = board.score
        self.since_level_up = math.inf

    def update(self) -> None:
        self._ticks_left -= 1
        self.since_level_up += 1
        # The score rolls up to its true value.
        self.shown_score += (self._board.score - self.shown_score + 3) // 4

    def notice(self, event: events.Event) -> None:
        mine = self._board.side
        match event:
            case events.LevelUp(side=side) if side == mine:
                self.since_level_up = 0
            case events.AttackThrown(side=side) if side == mine:
                self._react("throw")
            case events.Cleared(side=side) if side == mine:
                self._react("win")
            case events.Cleared(step=step) if step > 2 and self._session.fighting:
                self._react("worry")
            case events.GarbageFell(side=side):
                self._react("hurt" if side == mine else "win")

    @property
    def mood(self) -> str:
        board, session = self._board, self._session
        if board.phase == OUT:
            return "lose"
        if board.phase == WON or session.phase == ROUND_OVER:
            return "win"
        if self._ticks_left > 0:
            return self._reaction
        threatened = board.waiting_garbage >= 2 * board.grid.columns
        return "worry" if threatened or board.danger else "idle"

    def _react(self, mood: str) -> None:
        self._reaction, self._ticks_left = mood, _REACTION_TICKS
