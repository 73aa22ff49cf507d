"""What the engine needs to know about a game. Each game's folder defines one `GAME`."""

from collections.abc import Callable
from typing import NamedTuple

from engine.board import Board, Seat
from engine.chain import ClearingRule
from engine.cpu.judge import Judge, Outlook
from engine.grid import Grid
from engine.stakes import Stakes


class GameDefinition(NamedTuple):
    title: str
    modes: tuple[str, ...]
    grid: Grid
    rule: ClearingRule
    board: Callable[[Seat], Board]
    rank: Callable[[int, int], str]  # from the level and the best blob or chain
    judge: Callable[[Outlook], Judge]  # how the CPU sees a position
    has_stars: bool
    solo_is_ladder: bool
    attack_per_garbage: int  # as a round starts
    stakes: Callable[[int], Stakes] = lambda _rules_version: Stakes()
    # Its `Plan` as "module:class", which start-up does not load. Else the best strength stands in.
    master: str = ""
