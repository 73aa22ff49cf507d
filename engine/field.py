"""The pieces in a field, as four ints. A field is immutable, so a copy is free."""

from typing import NamedTuple

from engine.grid import (
    EVERY_PLANE,
    FLOOR,
    ONE_COLUMN,
    ONE_PLANE,
    PLANE,
    PLANES,
    STRIDE,
    Grid,
    cells_of,
)

COLOURS = PLANES
GARBAGE = COLOURS  # the colour of a black piece or an obstruction


class Piece(NamedTuple):
    colour: int
    star: bool = False


class Placed(NamedTuple):
    column: int
    row: int
    piece: Piece


class Fall(NamedTuple):
    column: int
    from_row: int
    to_row: int
    piece: Piece


class Field(NamedTuple):
    coloured: int = 0  # a plane for each colour
    stars: int = 0  # those of `coloured` that are stars
    garbage: int = 0
    filled: int = 0  # every piece, in one plane

    def height(self, column: int) -> int:
        return (self.filled >> column * STRIDE & ONE_COLUMN).bit_length()

    def at(self, column: int, row: int) -> Piece | None:
        bit = column * STRIDE + row
        if not self.filled >> bit & 1:
            return None
        if self.garbage >> bit & 1:
            return Piece(GARBAGE)
        found = self.coloured & EVERY_PLANE << bit
        return Piece(found.bit_length() // PLANE, bool(self.stars & found))

    def pieces(self, within: int = ONE_PLANE) -> list[Placed]:
        """Every piece, or those in the mask `within`, colour by colour."""
        black = Piece(GARBAGE)
        found = [Placed(column, row, black) for column, row in cells_of(self.garbage & within)]
        for colour in range(COLOURS):
            cells = self.coloured >> colour * PLANE & within
            stars = self.stars >> colour * PLANE & cells
            for mask, star in ((cells ^ stars, False), (stars, True)):
                if mask:
                    piece = Piece(colour, star)
                    found += [Placed(column, row, piece) for column, row in cells_of(mask)]
        return found

    def put(self, column: int, row: int, piece: Piece) -> "Field":
        coloured, stars, garbage, filled = self
        cell = 1 << column * STRIDE + row
        if piece.colour == GARBAGE:
            return Field(coloured, stars, garbage | cell, filled | cell)
        bit = cell << piece.colour * PLANE
        return Field(coloured | bit, stars | bit if piece.star else stars, garbage, filled | cell)

    def without(self, cells: int) -> "Field":
        """The field with these cells emptied, and nothing yet fallen."""
        coloured, stars, garbage, filled = self
        keep = ONE_PLANE ^ cells
        keep_planes = keep * EVERY_PLANE
        return Field(coloured & keep_planes, stars & keep_planes, garbage & keep, filled & keep)

    def settled(self) -> "Field":
        """The field once every floating piece has dropped."""
        coloured, stars, garbage, filled = self
        # Adding 1 to a column carries through the pieces that stand on its floor. The rest
        # float, and drop a row in every column and plane at once.
        while floating := filled & (filled + FLOOR):
            filled = filled ^ floating | floating >> 1
            moved = garbage & floating
            garbage = garbage ^ moved | moved >> 1
            floating *= EVERY_PLANE
            moved = coloured & floating
            coloured = coloured ^ moved | moved >> 1
            moved = stars & floating
            stars = stars ^ moved | moved >> 1
        return Field(coloured, stars, garbage, filled)

    def falls(self) -> tuple[Fall, ...]:
        """How each floating piece moves when the field settles."""
        filled = self.filled
        return tuple(
            Fall(column, row, (filled >> column * STRIDE & (1 << row) - 1).bit_count(), piece)
            for column, row, piece in self.pieces(filled & (filled + FLOOR))
        )

    def floors(self, grid: Grid) -> list[int]:
        """For each column, the height in half rows at which a piece would rest."""
        return [2 * self.height(column) + raised for column, raised in enumerate(grid.raised)]
