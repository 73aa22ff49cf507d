"""What attract shows after its title. To add a page, write a function and list it in `PAGES`."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from functools import partial

from cabinet import log
from cabinet.language import _
from cabinet.records.books.plays import RUNS_TABLE
from cabinet.screens.attract import Page
from cabinet.screens.high_scores import (
    GroupScoreScreen,
    RunsScreen,
    contest_screen,
    hi_score,
    high_score_screen,
    puzzle_score_screen,
    standings,
)
from cabinet.screens.how_to_play import HowToPlayScreen
from cabinet.screens.playback import PlayScreen, ShownGame
from cabinet.screens.scene import SECOND, Context
from cabinet.view import characters
from cabinet.view.games import look_of
from engine import replay
from engine.controls import Controls
from engine.cpu.player import CpuPlayer
from engine.games import modes_of
from engine.ladder import MASTER
from engine.modes import PUZZLE, SCORE_TABLES, VERSUS
from engine.session import Session
from engine.setup import GameSetup

_SCORES_TICKS = 8 * SECOND
_CHAMPION_TICKS = 60 * SECOND


class _GamePage(Page):
    def __init__(self, name: str, ticks: int, shown: ShownGame, inputs: Iterator[Controls]) -> None:
        super().__init__(name, ticks, lambda _age: shown.screen.draw(), shown.screen.paint_ahead)
        self._shown, self._inputs = shown, inputs

    def tick(self) -> bool:
        return super().tick() and self._shown.play_next(self._inputs)

    def tune(self) -> tuple[str | None, bool]:
        return self._shown.tune()


def _how_to_play(context: Context, game: str) -> Iterator[Page]:
    if look_of(game).lessons:
        lessons = HowToPlayScreen(context.stage, game)
        yield Page("how-to-play", lessons.duration, lessons.draw, lessons.paint_ahead)


def _cpu_match(
    name: str, ticks: int, caption: str, strengths: tuple[int, int], context: Context, game: str
) -> Iterator[Page]:
    players = (characters.ROSTER.index(characters.MASTER) if strengths[0] == MASTER else 0, 1)
    setup = GameSetup(game, VERSUS, context.new_seed(), series_length=1, characters=players)
    shown = _shown_game(context, setup, caption)
    left, right = (CpuPlayer(strength, context.new_seed()) for strength in strengths)
    inputs = iter(lambda: (left.controls(shown.session, 0), right.controls(shown.session, 1)), None)
    yield _GamePage(name, ticks, shown, inputs)


def _puzzle(context: Context, game: str) -> Iterator[Page]:
    if PUZZLE in modes_of(game):
        from cabinet.screens.puzzle_page import PuzzlePage  # Loaded only when its turn comes.

        yield PuzzlePage(context, game)
        yield Page("puzzle-scores", _SCORES_TICKS, puzzle_score_screen(context, game).draw)


def _runs(context: Context, game: str) -> Iterator[Page]:
    if runs := standings(context, game, RUNS_TABLE):
        yield Page("runs", _SCORES_TICKS, RunsScreen(context.stage, game, runs).draw)


def _scores_and_champion(context: Context, game: str) -> Iterator[Page]:
    """The champion's game is read from the disk while the table is up."""
    solo, versus = (context.records.state.high_scores[game, table] for table in SCORE_TABLES)
    champion = next(iter(solo or versus), None)
    loading = context.records.load_replay(champion.replay_id) if champion else None
    yield Page("high-scores", _SCORES_TICKS, high_score_screen(context, game).draw)
    if champion and loading and (recorded := _decoded(loading)):
        shown = _shown_game(
            context, recorded.setup, _("CHAMPION {initials}", initials=champion.initials)
        )
        yield _GamePage("champion", _CHAMPION_TICKS, shown, recorded.inputs())


def _contest(context: Context, game: str) -> Iterator[Page]:
    if context.records.today():
        yield Page("contest", _SCORES_TICKS, contest_screen(context, game).draw)


def _group_scores(context: Context, game: str) -> Iterator[Page]:
    scores = [score for score in context.link.scores if score.game == game]
    if not all(score.ours for score in scores):
        screen = GroupScoreScreen(context.stage, game, scores)
        yield Page("group-scores", _SCORES_TICKS, screen.draw)


# Shown in this order, for each game in turn. One with nothing to show yields nothing.
PAGES: tuple[Callable[[Context, str], Iterator[Page]], ...] = (
    _how_to_play,
    # Twin Stars is played by hoarding, so only quick players get to a clear within a demo.
    partial(_cpu_match, "demo", 30 * SECOND, _("DEMO PLAY"), (8, 7)),
    _scores_and_champion,
    _contest,
    _group_scores,
    _runs,
    _puzzle,
    partial(_cpu_match, "master", 75 * SECOND, _("MASTER DEMO"), (MASTER, 2)),
)


def _shown_game(context: Context, setup: GameSetup, caption: str) -> ShownGame:
    best = hi_score(context, setup)
    return ShownGame(PlayScreen(context.stage, Session(setup), best, caption), context.audio)


def _decoded(loading: Future[bytes | None]) -> replay.Replay | None:
    try:
        content = loading.result() if loading.done() else None
        return replay.decode(content) if content else None
    except replay.ReplayError as error:
        log.event("replay", problem=error)
        return None
