"""A Twin Stars board: levels, fall speed, when a pair is placed, and black pieces."""

from bisect import bisect_left

from engine import events
from engine.board import Board, Seat
from engine.chain import Step
from engine.game import GameDefinition
from engine.modes import CPU, DUO, SOLO, VERSUS
from engine.pair import fall_speed
from engine.stars.deal import StarsDeal
from engine.stars.judge import StarsJudge
from engine.stars.rules import GRID, LAST_LEVEL, convert, rank
from engine.stars.versions import VERSIONS

_RAMP_PAIRS = 120  # a side, until a fight's fall is at its quickest


class StarsBoard(Board):
    grid = GRID
    previews_shown = 1

    def __init__(self, seat: Seat) -> None:
        self.rules = rules = VERSIONS[seat.setup.rules_version]
        deal = StarsDeal(seat.setup.seed, seat.round, seat.fighting, rules)
        super().__init__(seat, deal, rules.most_garbage, rules.stakes)
        self._still = 0  # ticks at rest since the pair last moved

    @property
    def level(self) -> int:
        return self._level_after(self.tally.cleared)

    def _level_after(self, converted: int) -> int:
        return min(LAST_LEVEL, self.setup.first_level + converted // self.rules.pieces_a_level)

    def _find_step(self, number: int) -> Step | None:
        return convert(self.field, self.grid, number)

    def _pair_entered(self) -> None:
        rules = self.rules
        self._still = 0
        if self.fighting:
            slowest, quickest = rules.versus_rows
            gone, span = self._fight_progress()
            gone = min(gone, span)
        else:
            levels, rows = rules.solo_levels, rules.solo_rows[self.setup.felt_difficulty - 1]
            last = bisect_left(levels, self.level, 1)
            slowest, quickest = rows[last - 1], rows[last]
            gone, span = self.level - levels[last - 1], levels[last] - levels[last - 1]
        self.speed = fall_speed(slowest * (span - gone) + quickest * gone, span)

    def _fight_progress(self) -> tuple[int, int]:
        """How far the round has gone, and how far it must go for the quickest fall."""
        return self.fight_pairs, _RAMP_PAIRS

    def _is_placed(self, resting: bool, moved: bool) -> bool:
        if moved:
            self._still = 0
        elif resting:
            self._still += 1
        return resting and self._still >= self.rules.rest

    def _step_made(self, step: Step) -> int:
        tally = self.tally
        tally.best = max(tally.best, step.largest)
        if self.level > self._level_after(tally.cleared - step.cells.bit_count()):
            self.log.append(events.LevelUp(self.side, self.level))
        if self.fighting and step.attack:
            self.outbox.append(events.AttackThrown(self.side, step.attack, 0))
        return self.rules.step

    def _chain_over(self) -> bool:
        return not self.fighting and self.level == LAST_LEVEL


GAME = GameDefinition(
    title="TWIN STARS",
    modes=(SOLO, VERSUS, DUO, CPU),
    grid=GRID,
    rule=convert,
    board=StarsBoard,
    rank=rank,
    judge=StarsJudge,
    has_stars=True,
    solo_is_ladder=False,
    attack_per_garbage=1,
    stakes=lambda version: VERSIONS[version].stakes,
    master="engine.stars.master:StarsPlan",
)
