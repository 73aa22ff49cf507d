"""A third game, added from outside the product and played from coin to high score.

It runs as a process of its own, since a game must be listed before the cabinet is imported.
"""

import json
import sys
from pathlib import Path

from engine.board import Board
from engine.chain import Step
from engine.field import Piece
from engine.games import GAMES
from engine.grid import FLOOR, SQUARE, flatten
from engine.pair import fall_speed


def sweep(field, grid, _number):
    """Whatever lies on the floor of the left-hand column goes."""
    cells = flatten(field.coloured) & FLOOR & 1
    return Step(cells, 0, 10, 1, 1) if cells else None


class ToyBoard(Board):
    grid = SQUARE
    previews_shown = 1

    def __init__(self, seat):
        super().__init__(seat, lambda n, _level: (Piece(n % 3), Piece(3)), 6)

    def _find_step(self, number):
        return sweep(self.field, self.grid, number)

    def _pair_entered(self):
        self.speed = fall_speed(20)

    def _is_placed(self, resting, moved):
        return resting

    def _step_made(self, step):
        return 20

    def _chain_over(self):
        return False


class ToyJudge:
    def __init__(self, _outlook):
        pass

    def play(self, field, _added):
        yield 1
        return 0, field

    def worth(self, field):
        yield 1
        return -max(map(field.height, range(SQUARE.columns)))


def visit(folder):
    from cabinet.hardware.audio.speaker import TUNES
    from cabinet.settings.table import TABLE
    from cabinet.simulation.rig import Rig
    from engine import replay

    with Rig(folder, {"game.games": ("toy", "stars")}) as rig:
        rig.insert_coin()
        rig.press("p1_start")
        rig.run(1)
        rig.press("p1_start")
        rig.hold("p1_left")
        rig.run(12)
        rig.hold("p1_left", False)
        rig.hold("p1_down")
        rig.run_until("result")
        rig.hold("p1_down", False)
        rig.run_until("initials")
        rig.run(2)
        rig.press("p1_right", "p1_a", "p1_a", "p1_a")
        rig.run_until("attract")
        pages = []
        while len(pages) < 2 or pages[-1] != "title":
            pages.append(rig.scene.page.name)
            rig.run(3)
            rig.press("p1_right")
            rig.run(0.1)
        (score,) = rig.state.high_scores["toy", "solo"]
        stored = rig.backend.records.load_replay(score.replay_id).result()
    return {
        "initials": score.initials,
        "score": score.score,
        "replayed": replay.verify(replay.decode(stored)).outcomes()[0].score,
        "pages": pages,
        "tunes": TUNES,
        "switches": TABLE["game.games"].dip,
    }


if __name__ == "__main__":
    GAMES["toy"] = GAMES["stars"]._replace(
        title="SWEEPER",
        modes=("solo", "versus"),
        grid=SQUARE,
        rule=sweep,
        board=ToyBoard,
        rank=lambda _level, _best: "BROOM",
        judge=ToyJudge,
        has_stars=False,
    )
    print(json.dumps(visit(Path(sys.argv[1]))))
