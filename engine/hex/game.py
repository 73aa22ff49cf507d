"""A Hex Chain board: pace, when a pair is placed, and energy thrown and received."""

from engine import events, rng
from engine.board import Board, Seat
from engine.chain import Step
from engine.field import Piece
from engine.game import GameDefinition
from engine.grid import HEXAGONAL
from engine.hex.judge import HexJudge
from engine.hex.pace import Pace
from engine.hex.rules import ENERGY_PER_OBSTRUCTION, KINDS, rank, vanish
from engine.hex.versions import VERSIONS
from engine.modes import CPU, SOLO, VERSUS
from engine.pair import Pieces, fall_speed


class HexBoard(Board):
    grid = HEXAGONAL
    previews_shown = 2

    def __init__(self, seat: Seat) -> None:
        def deal(n: int, _level: int) -> Pieces:
            dice = rng.Rng(seat.setup.seed, rng.DEAL, seat.round, n)
            return Piece(dice.below(KINDS)), Piece(dice.below(KINDS))

        self.rules = VERSIONS[seat.setup.rules_version]
        super().__init__(seat, deal, self.rules.most_garbage, self.rules.stakes)
        self.pace = Pace(self.rules)
        self._hurried = False
        self._entered_at = 0
        self._chain_ticks = 0

    @property
    def attack_per_garbage(self) -> int:
        return ENERGY_PER_OBSTRUCTION

    def _find_step(self, number: int) -> Step | None:
        return vanish(self.field, self.grid, number)

    def _pair_entered(self) -> None:
        if self.pairs > 1:
            self.pace.note_cycle(self.ticks - self._entered_at - self._chain_ticks)
        self._entered_at, self._chain_ticks, self._hurried = self.ticks, 0, False
        self.speed = fall_speed(self.pace.row_ticks)

    def _is_placed(self, resting: bool, moved: bool) -> bool:
        down = self.hurrying
        if down:
            self._hurried = True
        if not resting or not (down or self.rested >= self.rules.rest):
            return False
        self.pace.note_placing(self.phase_ticks, self._hurried)
        return True

    def _step_made(self, step: Step) -> int:
        self.tally.best = max(self.tally.best, self.chain)
        each = self.rules.element_energy
        self.energy += each(self.chain) * step.cells.bit_count() if each else step.score
        self._chain_ticks += self.pace.step_ticks
        return self.pace.step_ticks

    def _chain_over(self) -> bool:
        if self.energy:
            self.outbox.append(events.AttackThrown(self.side, self.energy, self.pace.flight_ticks))
            self.energy = 0
        return False


GAME = GameDefinition(
    title="HEX CHAIN",
    modes=(SOLO, VERSUS, CPU),
    grid=HEXAGONAL,
    rule=vanish,
    board=HexBoard,
    rank=rank,
    judge=HexJudge,
    has_stars=False,
    solo_is_ladder=True,
    attack_per_garbage=ENERGY_PER_OBSTRUCTION,
    stakes=lambda version: VERSIONS[version].stakes,
    master="engine.hex.master.plan:HexPlan",
)
