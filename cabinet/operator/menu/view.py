"""The service menu's frame, rows, tables, bars, dials and keyboard.

Pages are laid out for 640x480. On an upright screen they keep their columns, every height is
stretched to fill it, and the letters are of a taller cut. So a page draws through this view.
Words too wide for their place, as a translation's often are, are narrowed before any are cut.
"""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache

import pygame

from cabinet.language import translate
from cabinet.view import layout, palette
from cabinet.view.font import LONGEST_LINE
from cabinet.view.layout import LARGE, NORMAL, SLIM, SMALL, Aspect
from cabinet.view.palette import Colour
from cabinet.view.stage import Stage

LEFT, RIGHT = layout.SAFE.left + 8, layout.SAFE.right - 8
TOP, BOTTOM = 66, 412
ROW = 24
LINE = 19
WIDTH = RIGHT - LEFT
COLUMNS = WIDTH // 10

TROUGH = palette.mix(palette.PANEL, palette.VIOLET, 0.2)
_KEY_HEIGHT = 44
_HEADER = 54
_TALLEST = 1280
_UPRIGHT_FOOT = 72  # The status bar's two lines.
_GROUP_WIDTH = 100
_OVERFULL = 1.4  # Words this much wider than their place can be narrowed to it, and still read.
_GAP = 12
_CURSOR: Colour = (72, 52, 164)


@lru_cache(maxsize=32)
def _cut(stage: Stage, text: str, size: str, width: int, keep_end: bool) -> str:
    def shortened(letters: int) -> str:
        return f"...{text[len(text) - letters :]}" if keep_end else f"{text[:letters]}..."

    lengths = range(1, min(len(text), LONGEST_LINE - 3))
    return shortened(
        bisect_right(lengths, width, key=lambda n: stage.text_width(shortened(n), size))
    )


def _words(cell: object) -> str:
    return cell if isinstance(cell, str) else str(cell)


class ServiceView:
    def __init__(self, stage: Stage) -> None:
        self.stage = stage

    def frame(self, title: str, keys: str) -> None:
        stage = self.stage
        self.take_screen()
        stage.set_scenery("service", self._paint_ground)  # On ARM a copy is cheaper than a fill.
        stage.show_scenery()
        wide, upright = (stage.fitting(title, WIDTH, size) for size in (NORMAL, LARGE))
        self._put(title, LEFT, layout.SAFE.top + 3, palette.GOLD, "left", (wide, upright), WIDTH)
        self.text(keys, layout.CENTRE, BOTTOM + 6, palette.DIM, "centre")

    def _paint_ground(self) -> None:
        canvas, header = self.stage.canvas, self.y(_HEADER)
        canvas.fill(palette.PANEL, (0, 0, layout.WIDTH, header))
        canvas.fill(palette.NIGHT, (0, header, *self.stage.aspect))
        canvas.fill(palette.VIOLET, (0, header, layout.WIDTH, 2))

    def take_screen(self) -> None:
        across, down = self.stage.screen
        if self.stage.upright:
            self.stage.use(Aspect(layout.WIDTH, min(_TALLEST, round(layout.WIDTH * down / across))))

    def y(self, y: int) -> int:
        """Where a height of the page is on the canvas."""
        aspect = self.stage.aspect
        return y * (aspect.height - _UPRIGHT_FOOT) // layout.STATUS.top if aspect.upright else y

    def box(self, x: int, y: int, width: int, height: int) -> pygame.Rect:
        """Where a part of the page is on the canvas."""
        return pygame.Rect(x, self.y(y), width, self.y(y + height) - self.y(y))

    def fill(self, colour: Colour, x: int, y: int, width: int, height: int) -> None:
        self.stage.canvas.fill(colour, self.box(x, y, width, height))

    def text(
        self,
        text: str,
        x: int,
        y: int,
        colour: Colour = palette.WHITE,
        align: str = "left",
        room: int = 0,
    ) -> None:
        """It is no wider than `room`, which is otherwise as far as the page's edge."""
        if text:
            before, after = x - layout.SAFE.left, layout.SAFE.right - x
            room = room or {"left": after, "right": before}.get(align, 2 * min(before, after))
            self._put(text, x, y, colour, align, (SMALL, SLIM), room)

    def headline(self, text: str, y: int, colour: Colour = palette.WHITE) -> None:
        wide, upright = (self.stage.fitting(text, WIDTH, size) for size in (NORMAL, LARGE))
        self._put(text, layout.CENTRE, y, colour, "centre", (wide, upright), WIDTH)

    def _put(
        self, text: str, x: int, y: int, colour: Colour, align: str, sizes: Sequence[str], room: int
    ) -> None:
        stage, size = self.stage, sizes[0]
        if stage.aspect.upright:
            middle = self.y(y + layout.LINE_HEIGHT[size] * 7 // 16)
            size = SLIM if sizes[1] == SMALL else sizes[1]
            y = middle - layout.LINE_HEIGHT[size] * 7 // 16
        if stage.text_width(text, size) > room * _OVERFULL:
            text = self.fit(text, int(room * _OVERFULL))
        stage.text(text, (x, y), size, colour, align, max(1, room))

    def width(self, text: str) -> int:
        return self.stage.text_width(text, self._size)

    @property
    def _size(self) -> str:
        return SLIM if self.stage.aspect.upright else SMALL

    def lines(self, lines: Sequence[str], y: int, colour: Colour = palette.WHITE) -> int:
        """Gives the y below them. Those that do not fit are left out."""
        for line in lines[: max(0, (BOTTOM - y) // LINE)]:
            self.text(line, LEFT, y, colour, room=WIDTH)
            y += LINE
        return y

    def wrap(self, text: str, most_lines: int, width: int = WIDTH) -> list[str]:
        """In the cabinet's language. Each line of `text` starts a new one.

        If there would be too many, they are made wider than `width`, to be narrowed when drawn.
        """
        for wider in (width, width * 6 // 5, int(width * _OVERFULL)):
            lines = list(self.stage.font.wrap(text, self._size, wider))
            if len(lines) <= most_lines:
                return lines
        lines = list(self.stage.font.wrap(text, self._size, width)[:most_lines])
        return lines and [*lines[:-1], self.fit(f"{lines[-1]} ...", width)]

    def paragraph(self, text: str, y: int, most_lines: int, colour: Colour = palette.WHITE) -> int:
        """Gives the y below it."""
        return self.lines(self.wrap(text, most_lines), y, colour)

    def fit(self, text: str, width: int = WIDTH, *, keep_end: bool = False) -> str:
        """In the cabinet's language, and cut short with dots if it is wider than this."""
        whole = str(translate(text))
        if self.width(whole) <= width:
            return whole
        return _cut(self.stage, whole, self._size, width, keep_end)

    def _share(self, label: str, value: str, room: int) -> tuple[int, int]:
        """The room for each of two on one line. If it is short, the longer gives way."""
        room -= _GAP
        for_value = min(self.width(value), max(room - self.width(label), room // 2))
        return room - for_value, for_value

    def row(
        self, y: int, label: str, value: str, *, chosen: bool, adjustable: bool, indent: int = 0
    ) -> None:
        if chosen:
            self.fill(_CURSOR, LEFT - 8, y - 4, WIDTH + 16, ROW)
            self.fill(palette.GOLD, LEFT - 8, y - 4, 4, ROW)
        arrows = self.width("< ")
        room, for_value = self._share(label, value, WIDTH - indent - 2 * arrows)
        self.text(label, LEFT + indent, y, palette.WHITE if chosen else palette.GREY, room=room)
        colour = palette.GOLD if chosen else palette.CYAN
        value = self.fit(value, int(for_value * _OVERFULL), keep_end=True)
        self.text(value, RIGHT - arrows, y, colour, "right", for_value)
        if chosen and adjustable:
            self.text("<", RIGHT - 2 * arrows - for_value, y, colour)
            self.text(">", RIGHT, y, colour, "right")

    def group(self, y: int, name: str, contents: Sequence[str]) -> None:
        """The heading of some rows. While they are folded away, `contents` names them."""
        self.fill(palette.PANEL, LEFT - 8, y - 3, WIDTH + 16, ROW - 2)
        self.text(name, LEFT, y, palette.CYAN if contents else palette.GOLD)
        x = max(_GROUP_WIDTH, self.width(name) + _GAP)
        shown = [translate(label) for label in contents]
        while len(shown) > 2 and self.width(", ".join(shown)) > WIDTH - x:
            shown[-2:] = ["…"]
        self.text(", ".join(shown), LEFT + x, y, palette.DIM)

    def table(
        self, heading: Sequence[str], rows: Sequence[Sequence[object]], y: int, column: int = 0
    ) -> int:
        """The first column is set left, and the others right, `column` pixels apart."""
        width = column or (130 if len(heading) <= 3 else 100)
        for number, row in enumerate([heading, *rows][: (BOTTOM - y) // LINE]):
            if number % 2:
                self.fill(palette.PANEL, LEFT - 8, y - 2, RIGHT - LEFT + 16, LINE)
            label, *cells = map(_words, row)
            edge = LEFT + min(self.width(label), WIDTH - len(cells) * width)  # Of the cell before.
            places = []
            for place, cell in enumerate(cells, 1 - len(cells)):
                if cell:
                    x = RIGHT + place * width
                    places.append((cell, x, max(x - edge, width) - _GAP // 2))
                    edge = x
            taken = min(
                (x - min(room, self.width(cell)) for cell, x, room in places), default=RIGHT
            )
            colour = palette.GREY if number else palette.CYAN
            self.text(label, LEFT, y, colour, room=taken - LEFT - _GAP // 2)
            for cell, x, room in places:
                self.text(cell, x, y, palette.WHITE if number else palette.CYAN, "right", room)
            y += LINE
        return y

    def pairs(self, pairs: Sequence[tuple[str, str]], y: int, colour: Colour) -> int:
        """Lines with a label on the left and a figure on the right."""
        for label, figure in pairs:
            room, for_figure = self._share(label, figure, WIDTH)
            self.text(label, LEFT, y, room=room)
            self.text(figure, RIGHT, y, colour, "right", for_figure)
            y += LINE
        return y

    def footnote(self, text: str, colour: Colour = palette.GREY, most_lines: int = 2) -> None:
        lines = self.wrap(text, most_lines)
        self.lines(lines, BOTTOM - LINE * len(lines), colour)

    def progress_bar(self, y: int, percent: int | None, age: int) -> None:
        """With no `percent`, a block that shuttles to show that the cabinet is alive."""
        box = self.box(LEFT + 40, y, RIGHT - LEFT - 80, 28)
        self.stage.panel(box)
        inside = box.inflate(-12, -12)
        if percent is None:
            travel = inside.width - 80
            inside.x, inside.width = inside.x + travel - abs(4 * age % (2 * travel) - travel), 80
        else:
            inside.width = inside.width * min(percent, 100) // 100
        self.stage.canvas.fill(palette.GREEN, inside)

    def scroll_bar(self, top: int, height: int, shown: range, total: int) -> None:
        if total > len(shown):
            self.fill(TROUGH, RIGHT + 10, top, 4, height)
            y, length = top + height * shown.start // total, max(4, height * len(shown) // total)
            self.fill(palette.GOLD, RIGHT + 10, y, 4, length)

    def dials(self, letters: str, chosen: int, y: int) -> None:
        for place, letter in enumerate(letters):
            box = self.box(layout.CENTRE - 40 * len(letters) + 80 * place + 8, y, 64, 76)
            colour = palette.GOLD if place == chosen else palette.VIOLET
            self.stage.panel(box, colour)
            self.stage.shout(letter, *box.center, LARGE, colour)

    def keyboard(self, grid: Sequence[Sequence[str]], chosen: tuple[int, int], top: int) -> None:
        for row, keys in enumerate(grid):
            width = (RIGHT - LEFT) // len(keys)
            for column, key in enumerate(keys):
                box = pygame.Rect(
                    LEFT + column * width, top + row * _KEY_HEIGHT, width - 4, _KEY_HEIGHT - 4
                )
                lit = (row, column) == chosen
                self.fill(palette.GOLD if lit else TROUGH, *box)
                self.fill(palette.VIOLET if lit else TROUGH, *box.inflate(-6, -6))
                self.text(key, box.centerx, box.centery - 8, palette.WHITE, "centre", box.width - 6)
