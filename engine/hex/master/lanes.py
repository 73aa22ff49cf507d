"""Many Hex Chain fields side by side in three ints, so that one operation works on them all.

Each field has a lane of 96 bits. Its columns start 13 and 14 bits apart by turns, which puts every
cell's six neighbours 1, 13 and 14 bits either side of it. A chain step then costs under a tenth
of what `engine.chain` spends on one field.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import compress
from struct import Struct
from typing import NamedTuple

from engine.cpu.thinking import Thought
from engine.field import Field
from engine.grid import HEXAGONAL, ONE_COLUMN, PLANE, STRIDE

BASES = (0, 13, 27, 40, 54, 67, 81)  # each column's floor
MOST_LANES = 160  # more would make one piece of work too long for a tick

_BYTES = 12
_BITS = 8 * _BYTES
_TOP_BIT = bytes(byte >> 7 for byte in range(256))
_BIT_COUNTS = bytes(byte.bit_count() for byte in range(256))
_SUM_BYTES = int.from_bytes(b"\1" * _BYTES)

Lane = tuple[bytes, bytes, bytes]  # one field
Links = tuple[int, int, int]  # cells of the same kind as the one 1, 13 and 14 bits above


def cells(columns: Iterable[int] = range(7), rows: range = range(HEXAGONAL.rows)) -> int:
    return sum(1 << BASES[column] + row for column in columns for row in rows)


def repeated(pattern: int) -> int:
    """One lane's pattern in every lane. `&` with it costs only as much as its other side."""
    return int.from_bytes(pattern.to_bytes(_BYTES, "little") * MOST_LANES, "little")


def side_by_side(patterns: Iterable[int]) -> int:
    return int.from_bytes(b"".join(each.to_bytes(_BYTES, "little") for each in patterns), "little")


CELLS = repeated(cells())
LEFT_SIX = repeated(cells(range(6)))
_RIGHT_SIX = repeated(cells(range(1, 7)))


class _Width(NamedTuple):
    """The patterns that are added, and so must be exactly as wide as the lanes."""

    ones: int
    floors: int
    brim: int  # all but the top bit of each lane, into which any addition carries
    cutter: Struct


@lru_cache(maxsize=32)
def _width(count: int) -> _Width:
    ones = int.from_bytes(b"\1".ljust(_BYTES, b"\0") * count, "little")
    brim = (ones << _BITS - 1) - ones
    return _Width(ones, ones * cells(rows=range(1)), brim, Struct(f"{_BYTES}s" * count))


def lane_of(field: Field) -> Lane:
    def packed(plane: int) -> bytes:
        columns = ((plane >> n * STRIDE & ONE_COLUMN) << base for n, base in enumerate(BASES))
        return sum(columns).to_bytes(_BYTES, "little")

    one, two, three = (field.coloured >> kind * PLANE for kind in (1, 2, 3))
    return (
        packed(field.filled ^ field.garbage),
        packed(one | three | field.garbage),
        packed(two | three),
    )


def around(mask: int) -> int:
    """The cells, and the six round each."""
    right, left = mask & LEFT_SIX, mask & _RIGHT_SIX
    return mask | mask << 1 | mask >> 1 | (right | right << 1) << 13 | (left | left >> 1) >> 13


def along(mask: int, links: Links) -> int:
    """The cells, and those linked directly to them."""
    up, low, high = links
    mask |= (mask & up) << 1 | mask >> 1 & up
    mask |= (mask & low) << 13 | mask >> 13 & low
    return mask | (mask & high) << 14 | mask >> 14 & high


def fours(links: Links) -> int:
    """At least one cell of each group of four or more, as in `engine.grid.fours_hex`."""
    up, low, high = links
    x1, x2, x3, y1, y2, y3 = up, low, high << 14, up << 1, low << 13, high
    x_either, x_both, y_either, y_both = x1 | x2, x1 & x2, y1 | y2, y1 & y2
    x_two, y_two = x_both | x_either & x3, y_both | y_either & y3
    two = x_two | y_two | x1 & y1 | x2 & y2 | x3 & y3
    three = x_both & x3 | y_both & y3 | x_two & (y_either | y3) | y_two & (x_either | x3)
    return two & (three | up & two >> 1 | low & two >> 13 | high & two >> 14)


class Lanes(NamedTuple):
    """An element's kind is its two bits, `low` and `high`. An obstruction is `low` alone."""

    size: int
    coloured: int
    low: int
    high: int

    @staticmethod
    def of(lanes: Sequence[Lane], copies: int = 1) -> "Lanes":
        planes = (
            b"".join([lane * copies for lane in plane] if copies > 1 else plane)
            for plane in zip(*lanes, strict=True)
        )
        return Lanes(len(lanes) * copies, *(int.from_bytes(plane, "little") for plane in planes))

    def apart(self, wanted: bytes | None = None) -> list[Lane]:
        cut, length = _width(self.size).cutter.unpack, self.size * _BYTES
        lanes = zip(*(cut(plane.to_bytes(length, "little")) for plane in self[1:]), strict=True)
        return list(lanes if wanted is None else compress(lanes, wanted))

    def effort(self, operations: int) -> int:
        """What so many operations on these lanes cost, in a `Thought`'s units."""
        return 1 + operations * (self.size + 14) // 250

    def any_in(self, mask: int) -> bytes:
        """For each lane, 1 if the mask has a cell there."""
        carried = (mask + _width(self.size).brim).to_bytes(self.size * _BYTES, "little")
        return carried[_BYTES - 1 :: _BYTES].translate(_TOP_BIT)

    def count_in(self, mask: int) -> bytes:
        """For each lane, how many cells the mask has there."""
        length = self.size * _BYTES
        counts = int.from_bytes(mask.to_bytes(length, "little").translate(_BIT_COUNTS), "little")
        sums = (counts * _SUM_BYTES).to_bytes(length + _BYTES, "little")
        return sums[_BYTES - 1 : length : _BYTES]

    def first_in(self, mask: int) -> int:
        """The mask's lowest cell in each lane."""
        width = _width(self.size)
        return mask & (mask ^ width.brim) + width.ones

    def wherever(self, mask: int) -> int:
        """The whole of each lane in which the mask has a cell."""
        width = _width(self.size)
        found = (mask + width.brim) >> _BITS - 1 & width.ones
        return (found << _BITS - 1) - found

    def kin(self, group: int, among: int) -> int:
        """The elements among these cells that are of the same kind as their lane's group."""
        _, coloured, low, high = self
        among &= coloured
        others = low ^ self.wherever(group & low) | high ^ self.wherever(group & high)
        return among ^ among & others

    @property
    def filled(self) -> int:
        return self.coloured | self.low

    @property
    def tops(self) -> int:
        """The lowest free cell of each column that has one."""
        return self.filled + _width(self.size).floors & CELLS

    def dropped(self, columns: int, kind: int) -> "Lanes":
        """With an element on top of each of these columns."""
        size, coloured, low, high = self
        new = self.tops & columns
        return Lanes(
            size, coloured | new, low | new if kind & 1 else low, high | new if kind & 2 else high
        )

    def alike(self, bits: int, elements: int) -> int:
        """Those of these elements that are of the same kind as the one so many bits above."""
        _, coloured, low, high = self
        both = elements & coloured >> bits
        return both ^ both & (low ^ low >> bits | high ^ high >> bits)

    def links(self) -> Links:
        left = self.coloured & LEFT_SIX
        return self.alike(1, self.coloured), self.alike(13, left), self.alike(14, left)

    def without(self, group: int) -> Thought["Lanes"]:
        """Once these elements, and the obstruction beside them, have gone and the rest fallen."""
        size, coloured, low, high = self
        filled = coloured | low
        if filled != coloured:
            group |= around(group) & (filled ^ coloured)
        filled ^= group
        coloured, low, high = coloured & filled, low & filled, high & filled
        floors, falls = _width(size).floors, 1
        while floating := filled & filled + floors:
            moved = coloured & floating
            coloured = coloured ^ moved | moved >> 1
            moved = low & floating
            low = low ^ moved | moved >> 1
            moved = high & floating
            high = high ^ moved | moved >> 1
            filled = coloured | low
            falls += 1
        yield self.effort(15 * falls)
        return Lanes(size, coloured, low, high)

    def vanishing(self) -> Thought[int]:
        """Every group of four or more."""
        links = self.links()
        found, rounds = fours(links), 1
        while found and (grown := along(found, links)) != found:
            found, rounds = grown, rounds + 1
        yield self.effort(55 + 18 * rounds)
        return found


def chain_lengths(fields: Sequence[Lane]) -> Thought[list[int]]:
    """The steps of each field's chain."""
    lengths = [0] * len(fields)
    for first in range(0, len(fields), MOST_LANES):
        lanes = Lanes.of(fields[first : first + MOST_LANES])
        numbers, step = list(range(first, first + lanes.size)), 0
        while group := (yield from lanes.vanishing()):
            step += 1
            going = lanes.any_in(group)
            for number in compress(numbers, going):
                lengths[number] = step
            lanes = yield from lanes.without(group)
            if lanes.size > 8 and 2 * sum(going) <= lanes.size:  # Most are over: close the ranks.
                yield lanes.effort(90)
                lanes, numbers = Lanes.of(lanes.apart(going)), list(compress(numbers, going))
    return lengths
