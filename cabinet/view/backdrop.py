"""Whole-screen backgrounds, and the stars that drift over them."""

import math
from functools import lru_cache

from pygame import Color

from cabinet.view.layout import Aspect
from cabinet.view.motion import scatter
from cabinet.view.palette import WHITE, Colour, deepen, mix
from cabinet.view.stage import Stage

DUNES, HARBOUR, VILLAGE, AURORA, MOON, PLANET, GIANT, SUN, NOVA, QUASAR = range(10)
# A background is stored in strips, each small enough to decode within a frame.
STRIPS, TALL_STRIPS = 6, 7
RAY_PHASES, RAY_RINGS = 32, 8
RAY_STEP = 3  # Ticks between turns of the rays.

_SPECKS = [(scatter(n), scatter(n + 50), scatter(n + 100)) for n in range(40)]


def sky(stage: Stage, number: int) -> None:
    if not stage.show_painted(("sky", number)):
        for strip, y in _strips(stage.aspect, f"sky{number}"):
            stage.canvas.blit(stage.art[strip], (0, y))


def expect_sky(stage: Stage, number: int) -> None:
    """Spare the next screen's first frame, whose cost decides how early the panel is read."""
    stage.paint_ahead(("sky", number), lambda: sky(stage, number))


@lru_cache(maxsize=4)
def _strips(aspect: Aspect, name: str) -> list[tuple[str, int]]:
    name, count = (f"tall-{name}", TALL_STRIPS) if aspect.upright else (name, STRIPS)
    return [(f"{name}/{number}", number * aspect.height // count) for number in range(count)]


def ray_phase(stage: Stage, age: int) -> int:
    return 0 if stage.calm else age // RAY_STEP % RAY_PHASES


def rays(stage: Stage, colour: Colour, phase: int) -> None:
    """A sunburst, turned by shifting its palette."""
    colours = [shade for ring in _ray_shades(colour) for shade in ring[phase:] + ring[:phase]]
    for name, y in _strips(stage.aspect, "rays"):
        strip = stage.art[name]
        strip.set_palette(colours)
        stage.canvas.blit(strip, (0, y))


@lru_cache(maxsize=8)
def _ray_shades(colour: Colour) -> list[list[Color]]:
    """As pygame's own colours, which a palette takes several times faster than tuples."""
    rings = []
    for ring in range(RAY_RINGS):
        far = ring / (RAY_RINGS - 1)
        dark = mix(deepen(colour), (30, 6, 84), 0.08 + 0.9 * far)
        light = mix(mix(dark, deepen(colour), 0.28), WHITE, 0.16 * (1 - far))
        edge = [Color(mix(dark, light, 0.33)), Color(mix(dark, light, 0.67))]
        half = RAY_PHASES // 2 - len(edge)
        rings.append([Color(dark)] * half + edge + [Color(light)] * half + edge[::-1])
    return rings


def confetti(stage: Stage, age: int, count: int, speed: float = 1) -> None:
    """Coloured stars, falling for ever."""
    art, (width, height) = stage.art, stage.aspect
    stage.canvas.fblits(
        (
            art[f"spark/{number % 6}/{int(depth * 3)}"],
            (
                x * width + 14 * math.sin(age / 40 + number),
                (y * height + age * speed * (1.6 - depth)) % (height + 20) - 20,
            ),
        )
        for number, (x, y, depth) in enumerate(_SPECKS[:count])
    )


def meteors(stage: Stage, age: int) -> None:
    for number, period in enumerate((130, 190)):
        flight, time = divmod(age + 40 * number, period)
        start = 260 + 560 * scatter(flight * 2 + number)
        stage.put("meteor", start - time * 8, time * 5.6 - 40)


def fireworks(stage: Stage, age: int) -> None:
    """Three rings of stars at a time, each somewhere new."""
    width, height = stage.aspect
    for number in range(3):
        shot, time = divmod(age + number * 23, 70)
        seed = shot * 3 + number
        x, y = 60 + (width - 120) * scatter(seed), 50 + (height - 280) * scatter(seed + 999)
        starburst(stage, x, y, time, seed % 6, 90)


def starburst(stage: Stage, x: float, y: float, age: int, colour: int, reach: float) -> None:
    if not 0 <= age < 54:
        return
    sprite = stage.art[f"spark/{colour}/{age // 18}"]
    radius = reach * (1 - (1 - age / 54) ** 3)
    x, y = x - 10, y - 10 + age * age / 110
    stage.canvas.fblits(
        (sprite, (x + radius * math.sin(n * math.pi / 6), y + radius * math.cos(n * math.pi / 6)))
        for n in range(12)
    )
