"""Attract poses a puzzle to passers-by, gives them time to think, and then solves it."""

from cabinet.language import _
from cabinet.screens.attract import Page
from cabinet.screens.high_scores import hi_score
from cabinet.screens.playback import ShownGame
from cabinet.screens.puzzle_playback import PuzzleScreen
from cabinet.screens.scene import SECOND, Context, seconds_left
from engine.modes import PUZZLE
from engine.session import ROUND_OVER, Session
from engine.setup import GameSetup

_NUMBERS = range(13, 21)  # The first chains: hard enough to tease, and quick to see.
_THINKING_TICKS, _COUNTING_TICKS = 11 * SECOND, 5 * SECOND
_LONGEST_TICKS = 40 * SECOND


class PuzzlePage(Page):
    def __init__(self, context: Context, game: str) -> None:
        number = _NUMBERS[context.new_seed() % len(_NUMBERS)]
        session = Session(GameSetup(game, PUZZLE, 0, continued=True, first_level=number))
        best = hi_score(context, session.setup)
        # Translators: under a puzzle in attract. Up to 18 letters, as are the next two.
        screen = PuzzleScreen(context.stage, session, best, _("CAN YOU SOLVE IT?"))
        super().__init__("puzzle", _LONGEST_TICKS, lambda _age: screen.draw(), screen.paint_ahead)
        self._shown = ShownGame(screen, context.audio)

    def tick(self) -> bool:
        shown, session, held = self._shown, self._shown.session, 0
        assert session.course
        board = session.course.board
        left = 0 if board.placed else _THINKING_TICKS - board.ticks
        if left <= 0:
            shown.screen.caption = _("THE ANSWER")
            held = (
                board.answer_controls() if board.placed else board.answer_controls(_THINKING_TICKS)
            )
        elif left <= _COUNTING_TICKS:
            shown.screen.caption = _("ANSWER IN {seconds}", seconds=seconds_left(left))
        shown.present(session.tick((held, 0)))
        over = session.phase == ROUND_OVER and session.phase_ticks == session.phase_length - 1
        return super().tick() and not over

    def tune(self) -> tuple[str | None, bool]:
        return self._shown.tune()
