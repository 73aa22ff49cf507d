"""Frames, controls, badges and effects."""

import math

from PIL import Image

from assets.make.pictures.paint import Picture, shadow
from cabinet.view import palette
from cabinet.view.palette import GOLD, INK, ORANGE, PIECES, RED, SIDES, WHITE, Colour, mix
from cabinet.view.widgets import FRAME_COLOURS

SILVER: Colour = (206, 216, 240)


def paint() -> dict[str, Image.Image]:
    sprites = {f"frame/{name}": _frame(colour) for name, colour in FRAME_COLOURS.items()}
    for side, colour in enumerate(SIDES):
        sprites[f"ceiling/stars/{side}"] = _ceiling(colour, 72)
        sprites[f"ceiling/hex/{side}"] = _ceiling(colour, 88)
        for size in range(5):
            for frame in range(3):
                sprites[f"energy/{side}/{size}/{frame}"] = _energy(colour, 17 + size * 2, frame)
    for kind, colour in enumerate((*PIECES, SILVER)):
        for frame in range(6):
            sprites[f"burst/{kind}/{frame}"] = _burst(colour, frame / 5)
    for kind, colour in enumerate((*PIECES, SILVER)):  # Together: the first frame needs them all.
        for size in range(3):
            sprites[f"spark/{kind}/{size}"] = _spark(colour, 9 - 2 * size)
    for frame in range(4):
        sprites[f"glint/{frame}"] = _glint(4 + frame * 3)
        sprites[f"flash/{frame}"] = _flash(0.2 + frame / 5)
        sprites[f"coin/{frame}"] = _coin(math.cos(frame * 0.45))
    for name, lean in (("left", -9), ("still", 0), ("right", 9)):
        sprites[f"stick/{name}"] = _stick(lean)
    for name, turn in (("up", 0), ("left", 90), ("down", 180), ("right", 270)):
        sprites[f"arrow/{name}"] = _arrow(turn)
        sprites[f"arrow/{name}/small"] = _arrow(turn).resize((20, 20), Image.Resampling.LANCZOS)
    return sprites | {
        "button/up": _button(0),
        "button/down": _button(4),
        "point/won": _badge(24, GOLD),
        "point/open": _badge(24, (70, 58, 130)),
        "medal": _badge(56, GOLD),
        "crown": _crown(),
        "cross": _cross(),
        "alarm": _alarm(),
        "step": _step(),
        "meteor": _meteor(),
        "waiting/1": _waiting(7, (170, 166, 200), 0.95),
        "waiting/row": _waiting(11, (170, 166, 200), 0.8),
        "waiting/heap": _waiting(13, RED, 0.66),
    }


def _frame(colour: Colour) -> Image.Image:
    """A frame to be cut in nine and stretched: a metal tube with a stud at each corner."""
    p = Picture(48, 48)
    tube = p.box(1.5, 1.5, 46.5, 46.5, 9) - p.box(6.5, 6.5, 41.5, 41.5, 4)
    p.inked(tube, colour, 1.5)
    p.fill(tube - tube.moved(-1.8, -1.8), shadow(colour))
    p.fill(tube - tube.moved(1.3, 1.3), mix(colour, WHITE, 0.75))
    for x in (6.5, 41.5):
        for y in (6.5, 41.5):
            p.inked(p.oval(x, y, 4.6), [WHITE, GOLD, ORANGE], 1.3)
            p.fill(p.oval(x - 1.2, y - 1.4, 1.5), WHITE)
    return p.finished()


def _ceiling(colour: Colour, gap: int) -> Image.Image:
    """The beam over a field, open for 32 pixels from `gap`, where the pairs come in."""
    p = Picture(208, 30)
    for left, right in ((1.5, gap - 1.5), (gap + 33.5, 206.5)):
        beam = p.box(left, 2, right, 28.5, 6)
        p.solid(beam, colour, 1.5, 3)
        p.inked(p.box(left + 4, 6, right - 4, 24, 4), [palette.NIGHT, (56, 40, 120)], 0.8)
    for x in (gap - 4, gap + 36):
        post = p.box(x - 3, 1.5, x + 3, 28.5, 2.5)
        p.inked(post, [WHITE, GOLD, GOLD], 1.2)
        p.fill(post & p.lines([[(x - 4, y + 4), (x + 4, y)] for y in (4, 12, 20)], 3), INK)
    return p.finished()


def _energy(colour: Colour, radius: int, frame: int) -> Image.Image:
    half = radius + 4
    p = Picture(2 * half, 2 * half)
    p.fill(p.oval(half, half, radius * 0.85).blurred(radius / 7), colour)
    p.inked(p.star(half, half, radius + 2, 0.66, 8, frame * 15), palette.deepen(colour), 1)
    p.fill(p.star(half, half, radius * 0.85, 0.7, 8, 22 - frame * 15), mix(colour, WHITE, 0.35))
    p.fill(p.oval(half, half, radius * 0.5).blurred(radius / 12), WHITE)
    p.fill(p.star(half, half, radius + 3, 0.12, 4, frame * 30), WHITE)
    return p.finished()


def _burst(colour: Colour, progress: float) -> Image.Image:
    p = Picture(56, 56)
    reach = 13 + 11 * progress**0.6
    ring = p.oval(28, 28, reach) - p.oval(28, 28, reach * (0.3 + 0.68 * progress**0.5))
    p.fill(ring, mix(colour, WHITE, 0.7 - progress / 2), 1 - progress * 0.7)
    for drop in range(7):
        angle, far = drop * math.tau / 7, reach * (1.04 if drop % 2 else 0.8)
        x, y = 28 + far * math.sin(angle), 28 + far * math.cos(angle)
        p.fill(p.oval(x, y, 5 - 3.4 * progress), [mix(colour, WHITE, 0.7), colour])
    if progress < 0.5:
        p.fill(p.star(28, 28, 24 - 36 * progress, 0.24, 4), WHITE)
    return p.finished()


def _spark(colour: Colour, radius: int) -> Image.Image:
    p = Picture(20, 20)
    p.inked(p.star(10, 10.5, radius, 0.5, turn=radius * 12), [WHITE, colour, colour], 0.8)
    return p.finished()


def _glint(radius: int) -> Image.Image:
    p = Picture(28, 28)
    p.fill(p.oval(14, 14, radius / 2.4).blurred(1.6), WHITE, 0.7)
    p.fill(p.star(14, 14, radius, 0.2, 4), WHITE)
    return p.finished()


def _flash(opacity: float) -> Image.Image:
    p = Picture(32, 32)
    p.fill(p.box(1, 1, 31, 31, 13).blurred(0.8), WHITE, opacity)
    return p.finished()


def _alarm() -> Image.Image:
    """A red glow for the top of a field that is nearly full."""
    image = Image.new("RGBA", (192, 110), (255, 30, 60))
    image.putalpha(Image.linear_gradient("L").resize(image.size).point(lambda v: (255 - v) * 0.55))
    return image


def _step() -> Image.Image:
    """What a raised column of the hex field stands on."""
    p = Picture(36, 16)
    p.solid(p.polygon([(10, 1.5), (26, 1.5), (35, 19), (1, 19)]), (110, 90, 200), 1.2, 2.5)
    return p.finished()


def _meteor() -> Image.Image:
    p = Picture(96, 72)
    p.fill(
        p.polygon([(7, 61), (95, 1), (12, 67)]).blurred(0.7), [palette.VIOLET, palette.CYAN, WHITE]
    )
    p.fill(p.star(10, 63, 9, 0.4, 4), WHITE)
    return p.finished()


def _coin(breadth: float) -> Image.Image:
    p = Picture(24, 24)
    p.inked(p.oval(12, 12, 10 * breadth, 10), [(255, 250, 190), GOLD, ORANGE], 1.4)
    face = p.oval(12, 12, 7.4 * breadth, 7.4)
    p.fill(face, [ORANGE, GOLD])
    p.fill(p.star(12, 12.4, 6.4) & face, WHITE)
    return p.finished()


def _stick(lean: int) -> Image.Image:
    p = Picture(48, 48)
    p.solid(p.oval(24, 39, 17, 6.5), (84, 72, 150), 1.5, 2)
    p.inked(p.lines([[(24, 38), (24 + lean, 16)]], 4.5), SILVER, 1.3)
    p.solid(p.oval(24 + lean, 13 + abs(lean) / 4, 10.5), RED, 1.5, 4)
    return p.finished()


def _button(pressed: int) -> Image.Image:
    p = Picture(40, 36)
    p.solid(p.oval(20, 25, 18, 9), (84, 72, 150), 1.5, 2)
    p.inked(p.oval(20, 22, 13, 7) | p.box(7, 15 + pressed, 33, 22), shadow(palette.GREEN), 1.3)
    p.solid(p.oval(20, 15 + pressed, 13, 7.5), palette.GREEN, 0.6, 2)
    return p.finished()


def _arrow(turn: int) -> Image.Image:
    p = Picture(28, 28)
    head = p.polygon([(14, 2), (27, 22), (1, 22)]).smoothed(1.2).turned(turn, 14, 14)
    p.solid(head, GOLD, 1.8, 3)
    return p.finished()


def _badge(size: int, colour: Colour) -> Image.Image:
    p = Picture(size, size, zoom=size / 24)
    p.solid(p.star(12, 12.8, 11.6, 0.54).smoothed(0.5), colour, 1.2, 2.2)
    return p.finished()


def _crown() -> Image.Image:
    p = Picture(28, 22)
    p.solid(p.polygon([(14, 19), (5, 19), (2, 5), (9, 11), (14, 2)]).mirrored(), GOLD, 1.4, 2.5)
    p.fill(p.oval(14, 14, 2.2), RED)
    return p.finished()


def _cross() -> Image.Image:
    p = Picture(32, 32)
    p.inked(p.lines([[(9, 9), (23, 23)]], 5).mirrored(), [palette.PINK, RED], 1.4)
    return p.finished()


def _waiting(radius: int, colour: Colour, waist: float) -> Image.Image:
    half = radius + 2
    p = Picture(2 * half, 2 * half)
    body = p.star(half, half, radius, waist, 9).smoothed(0.4)
    p.fill(body.grown(1.6), WHITE)
    p.inked(body, [colour, mix(colour, INK, 0.5)], 0.7)
    size = radius / 2
    eye = [
        (half - size * 1.2, half - size * 0.6),
        (half - 0.6, half),
        (half - size, half + size / 2),
    ]
    p.fill(p.polygon(eye).mirrored(), WHITE)
    return p.finished()
