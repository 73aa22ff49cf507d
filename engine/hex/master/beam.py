"""Tries each known pair in turn on the most promising fields so far, and notes what would fire."""

from functools import cache
from itertools import compress
from operator import itemgetter
from typing import NamedTuple

from engine.cpu.search import Spot, open_columns
from engine.cpu.thinking import Thought
from engine.grid import HEXAGONAL
from engine.hex.master.lanes import BASES, Lane, Lanes, cells, chain_lengths, side_by_side
from engine.hex.master.promise import promise
from engine.pair import Pieces

_PARENTS_AT_ONCE = 4
_SHORT_CHAIN = 2  # A field is still built on after a chain this short.
_PASSABLE_ROWS = 10
_LINES_KEPT = 30


class Line(NamedTuple):
    """A field that the known pairs can make."""

    value: int
    first: Spot | None  # where the first pair goes
    lane: Lane


class Shot(NamedTuple):
    """A chain that the known pairs can fire."""

    steps: int
    pairs: int  # that it takes
    first: Spot


@cache
def _drops(twins: bool) -> tuple[list[Spot], int, int, int]:
    """The spots, and lane by lane the columns of a partner below, the pivot, any other partner."""
    turns = HEXAGONAL.turns
    spots = [
        Spot(column, turn)
        for turn in ((0, 1) if twins else (0, 1, 5, 3))
        for column in range(HEXAGONAL.columns)
        if 0 <= column + turns[turn][0] < HEXAGONAL.columns
    ]
    whole = [cells([column]) for column in range(HEXAGONAL.columns)]
    pivots = [whole[column] for column, _ in spots]
    below = [whole[column] * (turn == 3) for column, turn in spots]
    others = [whole[column + turns[turn][0]] * (turn != 3) for column, turn in spots]
    first, second, third = (
        side_by_side(each * _PARENTS_AT_ONCE) for each in (below, pivots, others)
    )
    return spots, first, second, third


@cache
def _within(twins: bool, columns: range) -> bytes:
    return bytes(spot.within(columns, HEXAGONAL) for spot in _drops(twins)[0])


def _open(lane: Lane) -> range:
    filled = int.from_bytes(lane[0], "little") | int.from_bytes(lane[1], "little")
    return open_columns(HEXAGONAL, lambda column: not filled >> BASES[column] + _PASSABLE_ROWS & 1)


class Beam:
    """`lines`, best first, and `shots` hold all that is known after the pairs tried so far."""

    def __init__(self, start: Lane) -> None:
        self.lines = [Line(0, None, start)]
        self.shots: list[Shot] = []
        self.depth = 0

    def extend(self, pieces: Pieces, width: int) -> Thought[None]:
        """Try one more pair on the best `width` lines."""
        parents, depth = self._distinct(width), self.depth + 1
        lines: list[Line] = []
        for first in range(0, len(parents), _PARENTS_AT_ONCE):
            some = parents[first : first + _PARENTS_AT_ONCE]
            found = yield from self._children(some, pieces, depth)
            best = sorted([*lines, *found], key=itemgetter(0), reverse=True)[:_LINES_KEPT]
            # Kept after each few parents, so that a pair that cannot wait has the use of them.
            self.lines = lines = list(map(Line._make, best))
            self.depth = depth
            yield 30

    def _distinct(self, width: int) -> list[Line]:
        lines: dict[Lane, Line] = {}
        for line in self.lines:
            lines.setdefault(line.lane, line)
        return list(lines.values())[:width]

    def _children(
        self, parents: list[Line], pieces: Pieces, depth: int
    ) -> Thought[list[tuple[int, Spot, Lane]]]:
        pivot, partner = (piece.colour for piece in pieces)
        twins = pivot == partner
        spots, below, pivots, others = _drops(twins)
        lanes = Lanes.of([parent.lane for parent in parents], copies=len(spots))
        lanes = lanes.dropped(below, partner).dropped(pivots, pivot).dropped(others, partner)
        possible = b"".join(_within(twins, _open(each.lane)) for each in parents)
        firsts = [parent.first or spot for parent in parents for spot in spots]
        yield 5 * len(parents) + lanes.effort(60)
        steps = [0] * lanes.size
        for step in range(1, _SHORT_CHAIN + 2):
            if not (group := (yield from lanes.vanishing())):
                break
            going = lanes.any_in(group)
            firing = list(compress(range(lanes.size), going))
            if step > _SHORT_CHAIN:
                more = yield from chain_lengths(lanes.apart(going))
            else:
                lanes, more = (yield from lanes.without(group)), [1] * len(firing)
            for lane, length in zip(firing, more, strict=True):
                steps[lane] += length
        self.shots += [
            Shot(length, depth, first)
            for length, first in compress(zip(steps, firsts, strict=True), possible)
            if length
        ]
        values = (yield from promise(lanes)).values
        kept = [may and length <= _SHORT_CHAIN for may, length in zip(possible, steps, strict=True)]
        yield lanes.effort(130)
        return list(compress(zip(values, firsts, lanes.apart(), strict=True), kept))
