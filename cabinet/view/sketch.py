"""Notes a frame's drawing instead of doing it, and then paints only what differs from the last.

Most of a game's picture stands still, and on a Pi it is the pixels that cost. A sprite is known
by its identity, so one that has been drawn must never be changed: make a new one.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from operator import itemgetter

from pygame import Rect, Surface

from cabinet.view.palette import Colour

_Box = tuple[int, int, int, int]
_Place = Sequence[float] | Rect
# A sprite or a colour, the box that it covers, and the part of the sprite if not all.
_Stroke = tuple[Surface | Colour, _Box, _Box | None]
_box_of = itemgetter(1)


class Sketch:
    """Stands in for the canvas, with as much of a Surface as a game's screen uses."""

    def __init__(self) -> None:
        self._strokes: list[_Stroke] = []
        self._painted: set[_Stroke] = set()
        self._clip: Rect | None = None
        self._stale: list[Rect] = []
        self._kept: dict[Hashable, tuple[object, list[_Stroke]]] = {}

    def set_clip(self, box: _Place | None) -> None:
        self._clip = None if box is None else Rect(box)

    def blit(self, sprite: Surface, at: _Place, area: _Place | None = None) -> None:
        x, y = int(at[0]), int(at[1])
        if area is None and self._clip is None:
            self._strokes.append((sprite, (x, y, *sprite.get_size()), None))
            return
        part = sprite.get_rect() if area is None else Rect(area)
        if box := self._clipped(Rect(x, y, part.width, part.height)):
            shown = (part.x + box.x - x, part.y + box.y - y, box.width, box.height)
            self._strokes.append((sprite, (box.x, box.y, box.width, box.height), shown))

    def fblits(self, sprites: Iterable[tuple[Surface, _Place]]) -> None:
        for sprite, at in sprites:
            self.blit(sprite, at)

    def fill(self, colour: Colour, place: _Place) -> None:
        if box := self._clipped(Rect(place)):
            self._strokes.append((colour, (box.x, box.y, box.width, box.height), None))

    def keep(self, name: Hashable, key: object, draw: Callable[[], None]) -> None:
        """Have `draw` draw a part, or repeat what it drew last if that was for an equal key."""
        kept = self._kept.get(name)
        if kept and kept[0] == key:
            self._strokes += kept[1]
        else:
            first = len(self._strokes)
            draw()
            self._kept[name] = key, self._strokes[first:]

    def start_afresh(self, whole: Rect) -> None:
        self._strokes, self._stale, self._kept = [], [whole], {}

    def spoil(self, box: Rect) -> None:
        """The scenery has changed there."""
        self._stale.append(box)

    def paint(self, picture: Surface, scenery: Surface) -> list[Rect]:
        """Bring the picture from the last frame to this one. Returns the parts that changed."""
        strokes, drawn = self._strokes, set(self._strokes)
        stale = [*self._stale, *map(_box_of, drawn ^ self._painted)]
        self._painted, self._strokes, self._stale = drawn, [], []
        changed = _joined(stale, picture.get_rect())
        boxes = list(map(_box_of, strokes))
        for part in changed:
            picture.set_clip(part)
            picture.blit(scenery, part, part)
            for index in part.collidelistall(boxes):
                source, box, area = strokes[index]
                if isinstance(source, Surface):
                    picture.blit(source, box, area)
                else:
                    picture.fill(source, part.clip(box))
        picture.set_clip(None)
        return changed

    def _clipped(self, box: Rect) -> Rect:
        return box if self._clip is None else box.clip(self._clip)


def _joined(boxes: list[Rect | _Box], whole: Rect) -> list[Rect]:
    """The same ground in boxes that do not overlap, so that no pixel is painted twice."""
    if boxes[:1] == [whole]:  # A new screen, whose frame has enough to do.
        return [whole]
    joined: list[Rect] = []
    for box in filter(None, map(whole.clip, boxes)):
        while (index := box.collidelist(joined)) >= 0:
            box.union_ip(joined.pop(index))
        joined.append(box)
    return joined
