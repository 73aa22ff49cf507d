"""A field's place on the screen, and the pieces that lie still in it."""

import pygame
from pygame import Rect, Surface

from cabinet.view import trim
from cabinet.view.art import Art
from cabinet.view.stage import Stage
from cabinet.view.tiles import AROUND, HEX_COLUMN, HEX_LINKS, HEX_ROW, JOINS, STAR_SIZE
from engine.field import COLOURS, GARBAGE, Field, Piece
from engine.games import GAMES
from engine.grid import ONE_PLANE, PLANE, STRIDE, cells_of, flood

CELL = 32
_STAR_OVERHANG = (STAR_SIZE - CELL) // 2

Blits = list[tuple[Surface, tuple[float, float]]]

# The nine cells round a piece are cut from its colour's bitboard and looked up whole.
_WINDOW = 7 | 7 << STRIDE | 7 << 2 * STRIDE
_BITS = [1 << (x + 1) * STRIDE + 1 - y for x, y in AROUND]
_windows = [1 << STRIDE + 1]
for _bit in _BITS:
    _windows += [window | _bit for window in _windows]
_JOINS_IN_WINDOW = dict(zip(_windows, JOINS, strict=True))


def piece_sprite(art: Art, game: str, piece: Piece) -> Surface:
    """A piece by itself, joined to nothing."""
    if piece.colour == GARBAGE:
        return art[f"{game}/garbage"]
    if game == "hex":
        return art[f"hex/{piece.colour}"]
    return art[f"stars/{piece.colour}/{'star' if piece.star else 0}"]


class Well:
    def __init__(self, stage: Stage, game: str, box: Rect) -> None:
        self.stage, self.game, self.box = stage, game, box
        self.grid = GAMES[game].grid
        self.across, self.down = (HEX_COLUMN, HEX_ROW) if game == "hex" else (CELL, CELL)
        self._left = box.centerx - (self.grid.columns - 1) * self.across // 2 - CELL // 2
        self._floor = box.bottom - (self.down + CELL) // 2
        self._corners = {
            (column, row): (x, y - row * self.down)
            for column in range(self.grid.columns)
            for x, y in [self.corner(column, 0)]
            for row in range(self.grid.capacity)
        }

    def point(self, column: float, height: float) -> tuple[float, float]:
        """The top left of a sprite that is `height` rows above the lowest floor."""
        return self._left + column * self.across, self._floor - height * self.down

    def corner(self, column: int, row: float) -> tuple[float, float]:
        return self.point(column, row + self.grid.raised[column] / 2)

    def middle(self, column: int, row: float) -> tuple[float, float]:
        x, y = self.corner(column, row)
        return x + CELL // 2, y + CELL // 2

    def paint_empty(self, side: int) -> None:
        stage, box = self.stage, self.box
        trim.smoke(stage, box.inflate(4, 4))
        for column, raised in enumerate(self.grid.raised):
            x = self.middle(column, 0)[0]
            if column % 2 == 0:
                lane = box.clip(x - self.across // 2, box.top, self.across, box.height)
                stage.canvas.fill((7, 7, 13), lane, pygame.BLEND_RGB_ADD)
            if raised:
                stage.put("step", x, box.bottom - 8)
        trim.frame(stage, box.inflate(16, 16), f"side{side}")

    def paint_ceiling(self, side: int) -> None:
        stage, box = self.stage, self.box
        x, y = self.middle(self.grid.entry_column, self.grid.rows - 1)
        stage.put("cross", x, y)
        stage.canvas.fill((24, 16, 60), (x - CELL // 2, box.top - 8, CELL, 9))
        stage.canvas.blit(stage.art[f"ceiling/{self.game}/{side}"], (box.left - 8, box.top - 29))

    def paint_pieces(self, field: Field) -> None:
        canvas = self.stage.canvas
        black = self.stage.art[f"{self.game}/garbage"]
        blits: Blits = [(black, self._corners[cell]) for cell in cells_of(field.garbage)]
        blits += self._jewels(field) if self.game == "hex" else self._blobs(field)
        canvas.set_clip(self.box)
        canvas.fblits(blits)
        canvas.set_clip(None)

    def _blobs(self, field: Field) -> Blits:
        art, corners = self.stage.art, self._corners
        charged = flood(field.stars, field.coloured, self.grid.spread)
        bodies: Blits = []
        on_top: Blits = []
        for colour in range(COLOURS):
            plane = field.coloured >> colour * PLANE & ONE_PLANE
            lit = charged >> colour * PLANE & ONE_PLANE
            stars = field.stars >> colour * PLANE & ONE_PLANE
            padded = plane << STRIDE + 1
            for cell in cells_of(plane):
                bit, at = cell[0] * STRIDE + cell[1], corners[cell]
                joins = _JOINS_IN_WINDOW[padded >> bit & _WINDOW]
                star = stars >> bit & 1
                if star:
                    proud = (at[0] - _STAR_OVERHANG, at[1] - _STAR_OVERHANG)
                    on_top.append((art[f"stars/{colour}/star"], proud))
                    if not joins:
                        continue
                bodies.append((art[f"stars/{colour}/{joins}"], at))
                if lit >> bit & 1:
                    bodies.append((art[f"stars/glow/{joins}"], at))
                    bodies.append((art[f"stars/{colour}/lit"], at))
        return bodies + on_top

    def _jewels(self, field: Field) -> Blits:
        art, corners, raised = self.stage.art, self._corners, self.grid.raised
        jewels: Blits = []
        links: Blits = []
        for colour in range(COLOURS):
            plane = field.coloured >> colour * PLANE & ONE_PLANE
            for column, row in cells_of(plane):
                x, y = corners[column, row]
                jewels.append((art[f"hex/{colour}"], (x, y)))
                bit = column * STRIDE + row
                beside = bit + STRIDE + raised[column]
                for number, other in enumerate((bit + 1, beside, beside - 1)):
                    if plane >> other & 1:
                        across, down = HEX_LINKS[number]
                        at = (x + 6 + across // 2, y + 6 + down // 2)
                        links.append((art[f"hex/{colour}/link{number}"], at))
        return jewels + links
