"""A game that has been paid for: it is recorded and saved until it is finished or refunded."""

from collections.abc import Sequence
from concurrent.futures import Future
from typing import NamedTuple

from cabinet import log
from cabinet.language import _
from cabinet.records.books.plays import NO_RUN, Placing, Run
from cabinet.records.records import Records
from engine import events
from engine.controls import TICKS_PER_SECOND, Controls
from engine.replay import Recorder, Replay
from engine.session import Session

_SAVE_EVERY_TICKS = 2 * TICKS_PER_SECOND
_FAILURES_FOR_A_REFUND = 2


class Moment(NamedTuple):
    """What one pair set off."""

    points: int = 0
    steps: int = 0
    largest: int = 0  # Of its groups.


class PendingScores:
    """High scores that await initials. They pass from game to game until their player stops."""

    def __init__(self) -> None:
        self._storing: list[Future[list[Placing]]] = []
        self._stored: list[Placing] = []

    def expect(self, storing: Future[list[Placing]]) -> None:
        self._storing.append(storing)

    def add(self, placings: list[Placing]) -> None:
        self._stored += placings

    @property
    def ready(self) -> bool:
        return all(future.done() for future in self._storing)

    def take(self, *sides: int) -> list[Placing]:
        """Hand these sides' over for signing. Ask once `ready`."""
        while self._storing:
            future = self._storing.pop()
            self.add([] if future.exception() else future.result())
        taken = [placing for placing in self._stored if placing.side in sides]
        self._stored = [placing for placing in self._stored if placing.side not in sides]
        return taken


class PaidGame:
    def __init__(
        self,
        records: Records,
        play: int,
        saved: Replay,
        *,
        failures: int = 0,
        run: Run = NO_RUN,
        waiting: "PaidGame | None" = None,
        fresh: Session | None = None,
    ) -> None:
        self._records, self.number = records, play
        self.saved = saved
        self.run = run  # The run of wins, as this game began.
        self.waiting = waiting  # The game that this one, a challenge, has interrupted.
        self.pending_scores: PendingScores = waiting.pending_scores if waiting else PendingScores()
        self._failures = failures
        self._reported: set[int] = set()
        self.is_open = True
        self.rewind(fresh)

    @property
    def beyond_saving(self) -> bool:
        return self._failures >= _FAILURES_FOR_A_REFUND

    @property
    def run_now(self) -> Run:
        session = self.session
        between_people = session.fighting and session.cpu_side is None
        return self.run.after(*self.as_it_stands()) if between_people else self.run

    def rewind(self, fresh: Session | None = None) -> None:
        """Go back to the first tick, from which `advance` can replay the saved inputs."""
        self.session = fresh or Session(self.saved.setup)
        self._recorder = Recorder(self.saved.setup)
        self.best_moments, self._moments = [Moment(), Moment()], [Moment(), Moment()]  # By side.

    def advance(self, controls: Controls) -> Sequence[events.Event]:
        self._recorder.add(controls)
        happened = self.session.tick(controls)
        course = self.session.course
        for event in () if course and course.answering else happened:
            if isinstance(event, events.Cleared):
                side = event.side
                before = self._moments[side] if event.step > 1 else Moment()
                largest = max(before.largest, event.largest)
                self._moments[side] = Moment(before.points + event.score, event.step, largest)
                self.best_moments[side] = max(self._moments[side], self.best_moments[side])
        return happened

    def play(self, controls: Controls) -> Sequence[events.Event]:
        """Advance one live tick, logging it and saving now and then."""
        happened = self.advance(controls)
        due = self.session.ticks % _SAVE_EVERY_TICKS == 0
        for event in happened:
            if isinstance(event, events.RoundOver | events.MatchOver):
                kind = "round" if isinstance(event, events.RoundOver) else "match"
                log.event(kind, winner=0 if event.winner is None else event.winner + 1)
            elif isinstance(event, events.PlayerOut | events.PlayerWon):
                due = True  # So that pulling the plug cannot undo a defeat.
                if not (self.session.fighting or self.session.course):
                    self._report(event.side)
        if due:
            self.save()
        return happened

    def save(self) -> None:
        if self.session.ticks > self.saved.ticks:  # While it is being rebuilt, it is shorter.
            self.saved = self._recorder.snapshot(self.session)
            self._records.save_game(self.number, self.saved)

    def finish(self) -> None:
        """Close the game as it stands, keeping its scores."""
        self.pending_scores.expect(self._records.finish_game(*self.as_it_stands()))
        self.close()

    def as_it_stands(self) -> tuple[int, Replay]:
        return self.number, self._recorder.snapshot(self.session)

    def close(self) -> None:
        """Call once the finished game has been sent to the records."""
        self.is_open = False
        for side in self.session.people:
            self._report(side)

    def note_failure(self) -> None:
        self._failures += 1
        self._records.note_failure(self.number)

    def refund(self, reason: str) -> None:
        self.is_open = False
        refund(self._records, self.number, reason)

    def _report(self, side: int) -> None:
        if side not in self._reported:
            self._reported.add(side)
            outcome = next(each for each in self.session.outcomes() if each.side == side)
            log.event("over", player=side + 1, score=outcome.score, level=outcome.level)


def refund(records: Records, play: int, reason: str) -> None:
    records.refund_game(play)
    records.fault("refund", _("A game was refunded: {reason}", reason=reason))
    log.event("refund", play=play, reason=reason)
