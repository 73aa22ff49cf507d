"""A small vector paintbox: shapes are masks, drawn oversize and scaled down for smooth edges."""

import itertools
import math
from collections.abc import Sequence

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from cabinet.view.palette import INK, WHITE, Colour, deepen, mix

Point = tuple[float, float]
Paint = Colour | Sequence[Colour]


class Shape:
    """A mask. `|`, `&` and `-` join, intersect and cut."""

    def __init__(self, mask: Image.Image, scale: float) -> None:
        self.mask = mask
        self.scale = scale

    def __or__(self, other: "Shape") -> "Shape":
        return Shape(ImageChops.lighter(self.mask, other.mask), self.scale)

    def __and__(self, other: "Shape") -> "Shape":
        return Shape(ImageChops.multiply(self.mask, other.mask), self.scale)

    def __sub__(self, other: "Shape") -> "Shape":
        return Shape(ImageChops.multiply(self.mask, ImageChops.invert(other.mask)), self.scale)

    def moved(self, x: float, y: float) -> "Shape":
        mask = Image.new("L", self.mask.size)
        mask.paste(self.mask, (round(x * self.scale), round(y * self.scale)))
        return Shape(mask, self.scale)

    def turned(self, degrees: float, x: float, y: float) -> "Shape":
        """Turned anticlockwise about a point."""
        centre = (x * self.scale, y * self.scale)
        return Shape(
            self.mask.rotate(degrees, Image.Resampling.BILINEAR, center=centre), self.scale
        )

    def mirrored(self) -> "Shape":
        """This shape and its reflection in the picture's middle."""
        return self | Shape(self.mask.transpose(Image.Transpose.FLIP_LEFT_RIGHT), self.scale)

    def blurred(self, radius: float) -> "Shape":
        return Shape(self.mask.filter(ImageFilter.GaussianBlur(radius * self.scale)), self.scale)

    def grown(self, by: float) -> "Shape":
        """Fatter all round, or thinner if `by` is negative. Corners come out rounded."""
        # A blurred edge has fallen to 2% at two standard deviations.
        level = 6 if by > 0 else 249
        return self.blurred(abs(by) / 2).cut_at(level)

    def smoothed(self, radius: float) -> "Shape":
        return self.blurred(radius).cut_at(127)

    def cut_at(self, level: int) -> "Shape":
        return Shape(self.mask.point([0] * (level + 1) + [255] * (255 - level)), self.scale)


class Picture:
    """Coordinates are in the finished picture's pixels, divided by `zoom`."""

    def __init__(self, width: int, height: int, oversample: int = 4, zoom: float = 1) -> None:
        self.size = (width, height)
        self.scale = oversample * zoom
        self.image = Image.new("RGBA", (width * oversample, height * oversample))

    def finished(self) -> Image.Image:
        return self.image.resize(self.size, Image.Resampling.BOX)

    def nothing(self) -> Shape:
        return Shape(Image.new("L", self.image.size), self.scale)

    def everything(self) -> Shape:
        return Shape(Image.new("L", self.image.size, 255), self.scale)

    def oval(self, x: float, y: float, across: float, down: float | None = None) -> Shape:
        down = across if down is None else down
        shape = self.nothing()
        box = self._box(x - across, y - down, x + across, y + down)
        ImageDraw.Draw(shape.mask).ellipse(box, 255)
        return shape

    def box(self, left: float, top: float, right: float, bottom: float, radius: float = 0) -> Shape:
        shape = self.nothing()
        box = self._box(left, top, right, bottom)
        ImageDraw.Draw(shape.mask).rounded_rectangle(box, round(radius * self.scale), 255)
        return shape

    def polygon(self, points: Sequence[Point]) -> Shape:
        shape = self.nothing()
        ImageDraw.Draw(shape.mask).polygon(self._scaled(points), 255)
        return shape

    def blob(self, path: str) -> Shape:
        """A closed curve through "x,y x,y ..."; `!` after a point makes it a sharp corner."""
        return self.polygon(curve(path, closed=True))

    def stroke(self, path: str, width: float) -> Shape:
        return self.lines([curve(path, closed=False)], width)

    def lines(self, paths: Sequence[Sequence[Point]], width: float) -> Shape:
        shape = self.nothing()
        pen = ImageDraw.Draw(shape.mask)
        half = width / 2
        for path in paths:
            for (x0, y0), (x1, y1) in itertools.pairwise(path):
                steps = max(1, round(math.dist((x0, y0), (x1, y1)) * self.scale))
                for step in range(steps):
                    x, y = x0 + (x1 - x0) * step / steps, y0 + (y1 - y0) * step / steps
                    pen.ellipse(self._box(x - half, y - half, x + half, y + half), 255)
            x, y = path[-1]
            pen.ellipse(self._box(x - half, y - half, x + half, y + half), 255)
        return shape

    def star(
        self,
        x: float,
        y: float,
        radius: float,
        waist: float = 0.5,
        points: int = 5,
        turn: float = 0,
    ) -> Shape:
        corners = []
        for index in range(points * 2):
            reach = radius * waist if index % 2 else radius
            angle = math.pi * index / points + math.radians(turn)
            corners.append((x + reach * math.sin(angle), y - reach * math.cos(angle)))
        return self.polygon(corners)

    def fill(self, shape: Shape, paint: Paint, opacity: float = 1) -> None:
        """Paint a shape with a colour, or with a list of colours from its top to its bottom."""
        box = shape.mask.getbbox()
        if box is None:
            return
        layer = gradient((box[2] - box[0], box[3] - box[1]), paint)
        layer.putalpha(shape.mask.crop(box).point([round(v * opacity) for v in range(256)]))
        self.image.alpha_composite(layer, box[:2])

    def inked(self, shape: Shape, paint: Paint, line: float = 1.5) -> None:
        self.fill(shape.grown(line), INK)
        self.fill(shape, paint)

    def solid(self, shape: Shape, colour: Colour, line: float = 1.8, depth: float = 4) -> None:
        """The house style: an ink outline, a cel shadow low on the right and a lit upper rim."""
        self.inked(shape, [mix(colour, WHITE, 0.25), colour, colour], line)
        self.fill(shape - shape.moved(-depth * 0.6, -depth), shadow(colour), 0.8)
        inner = shape.grown(-depth / 4)
        self.fill(inner - inner.moved(depth * 0.25, depth * 0.4), WHITE, 0.5)

    def _scaled(self, points: Sequence[Point]) -> list[Point]:
        return [(x * self.scale, y * self.scale) for x, y in points]

    def _box(self, left: float, top: float, right: float, bottom: float) -> list[int]:
        x, y = round(left * self.scale), round(top * self.scale)
        return [x, y, max(x, round(right * self.scale) - 1), max(y, round(bottom * self.scale) - 1)]


def shadow(colour: Colour) -> Colour:
    return mix(deepen(colour), (70, 30, 130), 0.25)


def gradient(size: tuple[int, int], paint: Paint) -> Image.Image:
    stops = [stop for stop in paint if isinstance(stop, tuple)]
    if not stops:
        return Image.new("RGB", size, tuple(v for v in paint if isinstance(v, int)))
    column = Image.new("RGB", (1, size[1]))
    for y in range(size[1]):
        place = y / size[1] * (len(stops) - 1)
        column.putpixel((0, y), mix(stops[int(place)], stops[int(place) + 1], place % 1))
    return column.resize(size, Image.Resampling.NEAREST)


def curve(path: str, closed: bool) -> list[Point]:
    """A Catmull-Rom spline through the points of a path."""
    words = path.split()
    knots = [complex(*(float(n) for n in word.rstrip("!").split(","))) for word in words]
    count = len(knots)

    def tangent(index: int) -> complex:
        if words[index].endswith("!") or (not closed and index in (0, count - 1)):
            return 0
        return (knots[(index + 1) % count] - knots[index - 1]) / 6

    points = []
    for index in range(count if closed else count - 1):
        following = (index + 1) % count
        start, end = knots[index], knots[following]
        out, back = start + tangent(index), end - tangent(following)
        for step in range(13):
            t, u = step / 12, 1 - step / 12
            at = u**3 * start + 3 * u * u * t * out + 3 * u * t * t * back + t**3 * end
            points.append((at.real, at.imag))
    return points


def indexed(image: Image.Image) -> Image.Image:
    """An outlined sprite in 8 bits with a colour key, at a quarter of the memory."""
    flat = Image.new("RGBA", image.size, INK)
    flat.alpha_composite(image)
    result = flat.convert("RGB").quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    colours = (result.getpalette() or [])[: 255 * 3]
    result.putpalette(colours + [0] * (255 * 3 - len(colours)) + [255, 0, 255])
    result.paste(255, mask=image.getchannel("A").point([255] * 110 + [0] * 146))
    result.info["transparency"] = 255
    return result
