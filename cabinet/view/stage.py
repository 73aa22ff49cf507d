"""What every screen draws with: the canvas, the art and the font."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import TypeVar, TypeVarTuple

import pygame
from pygame import Rect, Surface

from cabinet import language
from cabinet.view import palette, sprites
from cabinet.view.art import Art
from cabinet.view.font import Font
from cabinet.view.layout import (
    HUGE,
    LARGE,
    LINE_HEIGHT,
    NORMAL,
    SMALL,
    TALL,
    WELL_SIZE,
    WIDE,
    Aspect,
)
from cabinet.view.palette import Colour
from cabinet.view.sketch import Sketch

_T = TypeVar("_T")
_Ts = TypeVarTuple("_Ts")
_SIZES = (HUGE, LARGE, NORMAL, SMALL)
_EDGES = 8


class Stage:
    def __init__(self, wide_canvas: Surface | None = None) -> None:
        self.screen = WIDE
        self.aspect = WIDE  # Of the canvas.
        self.picture = self.wide_canvas = wide_canvas or Surface(WIDE, 0, 32)
        self._other_canvas = Surface((0, 0))
        self.canvas: Surface | Sketch = self.picture  # Where drawing goes just now.
        self.changed: list[Rect] | None = None  # Of the picture, by the last frame. None is all.
        self.has_painted = False  # Whether the last frame painted scenery, for now or ahead.
        self._in_frame = False
        self._last_sketched: tuple[Sketch, Surface] | None = None
        self.calm = False
        self.art = Art()
        self.font = Font(self.art)
        # Whatever stands still on the present screen, composed once and copied each frame.
        self.scenery = Surface(WIDE, 0, 32)
        self._scenery_key: object = None
        self._spare = Surface((0, 0))
        self._spare_key: object = None
        # The scenery behind each side's pieces, for rubbing them out.
        self.empty_wells = (Surface(WELL_SIZE, 0, 32), Surface(WELL_SIZE, 0, 32))

    @property
    def screen(self) -> tuple[int, int]:
        """The monitor's proportions, as the player sees it."""
        return self._screen

    @screen.setter
    def screen(self, size: tuple[int, int]) -> None:
        self._screen, self.upright = size, size[1] > size[0]

    @property
    def surface(self) -> Surface:
        """The canvas, for drawing that needs its pixels and so cannot be sketched."""
        assert isinstance(self.canvas, Surface)
        return self.canvas

    def stand_up(self) -> bool:
        """A screen with an upright layout calls this as it draws. True if it is to be used."""
        self.use(TALL if self.upright else WIDE)
        return self.upright

    def pick(self, wide: _T, upright: _T) -> _T:
        """For a screen that stands up: a place or size on WIDE, and the same on TALL."""
        return upright if self.upright else wide

    @property
    def centre(self) -> int:
        return self.aspect.centre

    def cover_screen(self) -> None:
        """Draw this frame on a canvas of the monitor's own shape, which leaves no side art."""
        across, down = self.screen
        self.use(Aspect(*(WIDE.height * side // min(across, down) for side in self.screen)))

    def use(self, aspect: Aspect) -> None:
        """Draw this frame on a canvas of this size. Side art fills what that leaves bare."""
        if aspect != WIDE and aspect != self._other_canvas.get_size():
            self._other_canvas = Surface(aspect, 0, 32)
        self.aspect = aspect
        self.canvas = self.picture = self.wide_canvas if aspect == WIDE else self._other_canvas

    def begin_frame(self) -> None:
        self.use(WIDE)  # Unless the screen has an upright layout.
        self._in_frame, self.has_painted = True, False

    def end_frame(self) -> None:
        """Finish the picture, and note what has `changed`."""
        sketch, self.canvas, self._in_frame = self.canvas, self.picture, False
        if isinstance(sketch, Sketch):
            self.changed = sketch.paint(self.picture, self.scenery)
        else:
            self.changed = self._last_sketched = None

    def warm_up(self) -> bool:
        """Decode one small sheet of art, or make a letter. False once all are ready."""
        return self.art.warm_up(upright=self.upright) or self.font.warm_up()

    def set_scenery(self, key: object, *layers: Callable[[], None], after: object = None) -> bool:
        """Paint the scenery in layers, unless it was last painted for an equal key. True if new.

        If the old one's key is `after`, it stays up while the new is painted, a layer a frame.
        """
        if self.scenery.get_size() != self.aspect:
            self.scenery, self._scenery_key = Surface(self.aspect, 0, 32), None
        if (key := (key, language.current)) == self._scenery_key:
            return False
        if self._spare_has((key, len(layers))):
            self.scenery, self._spare = self._spare, self.scenery
            self._last_sketched = self._spare_key = None
        elif (after, language.current) == self._scenery_key:
            done = next((n for n in range(len(layers)) if self._spare_has((key, n))), 0)
            self.paint_ahead((key, done + 1), layers[done])
            return False
        else:
            self._scenery_key = None
            with self.on_scenery():
                for paint in layers:
                    paint()
        self._scenery_key, self.has_painted = key, True
        return True

    def paint_ahead(self, key: object, paint: Callable[[], None]) -> None:
        """Paint on a spare canvas, in a frame that has time for it."""
        if self._spare_has(key):
            return
        if self._spare.get_size() != self.aspect:
            self._spare = Surface(self.aspect, 0, 32)
        canvas, self.canvas, self._spare_key = self.canvas, self._spare, None
        try:
            paint()
        finally:
            self.canvas = canvas
        self._spare_key, self.has_painted = key, True

    def show_painted(self, key: object) -> bool:
        """Copy what was painted ahead under this key. False if it is not there."""
        if found := self._spare_has(key):
            self.canvas.blit(self._spare, (0, 0))
        return found

    def _spare_has(self, key: object) -> bool:
        return key == self._spare_key and self._spare.get_size() == self.aspect

    def begin_screen(self, paint: Callable[[*_Ts], None], *shown: *_Ts) -> None:
        """Start a player's screen with its scenery, which is painted again if `shown` changes."""
        self.stand_up()
        self.set_scenery((paint, shown), lambda: paint(*shown))
        self.show_scenery()

    def show_scenery(self) -> None:
        self.canvas.blit(self.scenery, (0, 0))

    def sketch_over_scenery(self, sketch: Sketch) -> None:
        """As `show_scenery`, but what follows in this frame is painted only where it is new."""
        if not self._in_frame:
            self.show_scenery()
            return
        if self._last_sketched != (sketch, self.picture):
            self._last_sketched = sketch, self.picture
            sketch.start_afresh(self.picture.get_rect())
        self.canvas = sketch

    def keep(self, name: Hashable, key: object, draw: Callable[[], None]) -> None:
        """Draw a part that depends only on the key. A sketch reuses it until the key changes."""
        if isinstance(self.canvas, Sketch):
            self.canvas.keep(name, key, draw)
        else:
            draw()

    @contextmanager
    def on_scenery(self, only: Rect | None = None) -> Iterator[Surface]:
        """Send all drawing to the scenery for a while, or to only a part of it."""
        if only and self._last_sketched:
            self._last_sketched[0].spoil(only)
        else:
            self._last_sketched = None
        canvas, self.canvas = self.canvas, self.scenery
        self.scenery.set_clip(only)
        try:
            yield self.scenery
        finally:
            self.scenery.set_clip(None)
            self.canvas = canvas

    def put(self, sprite: str | Surface, x: float, y: float, zoom: float = 1) -> None:
        """Draw a sprite, or the one of that name, by its middle."""
        if isinstance(sprite, str):
            sprite = self.art[sprite]
        if zoom != 1:
            sprite = pygame.transform.scale_by(sprite, max(zoom, 0))
        width, height = sprite.get_size()
        self.canvas.blit(sprite, (x - width // 2, y - height // 2))

    def shout(
        self, words: str, x: float, y: float, size: str, ink: Colour, zoom: float = 1, room: int = 0
    ) -> None:
        """Draw one line by its middle, in smaller or narrower letters if it has no room."""
        size = self.fitting(words, room, size) if room else size
        self.put(self.font.line(words, size, ink, room or self.aspect.width - _EDGES), x, y, zoom)

    def fitting(self, string: str, width: int, largest: str) -> str:
        """The largest size, up to the one given, in which a line is no wider than this."""
        for size in _SIZES[_SIZES.index(largest) : -1]:
            if self.font.width(string, size) <= width:
                return size
        return SMALL

    def text(
        self,
        string: str,
        at: tuple[int, int],
        size: str = NORMAL,
        colour: Colour = palette.WHITE,
        align: str = "left",
        room: int = 0,
    ) -> Rect:
        """Draw one line. `at` is its top, and its left, centre or right as `align` says."""
        line = self.font.line(string, size, colour, room)
        x, y = at
        if align != "left":
            x -= line.get_width() // 2 if align == "centre" else line.get_width()
        height = LINE_HEIGHT[size]
        self.canvas.blit(line, (x, y - (line.height - height) // 2))
        return Rect(x, y, line.width, height)

    def text_width(self, string: str, size: str = NORMAL) -> int:
        return self.font.width(string, size)

    def panel(
        self, rect: Rect | tuple[int, int, int, int], colour: Colour = palette.VIOLET
    ) -> None:
        """An opaque box with a coloured rim."""
        self.rounded_box(Rect(rect), palette.PANEL, colour, 10)

    def rounded_box(self, box: Rect, fill: Colour, rim: Colour, radius: int) -> None:
        canvas, corners = self.canvas, sprites.corners(fill, rim, radius)
        for left, x in (0, box.left), (radius, box.right - radius):
            for top, y in (0, box.top), (radius, box.bottom - radius):
                canvas.blit(corners, (x, y), (left, top, radius, radius))
        for colour, inset in (rim, 0), (fill, 2 * sprites.RIM):
            canvas.fill(colour, box.inflate(-2 * radius, -inset))
            for x in box.left + inset // 2, box.right - radius:
                side = (x, box.top + radius, radius - inset // 2, box.height - 2 * radius)
                canvas.fill(colour, side)
