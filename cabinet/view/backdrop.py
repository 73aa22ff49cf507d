"""Whole-screen backgrounds, and the stars that drift over them."""

import math
from functools import lru_cache

from cabinet.view.layout import HEIGHT, WIDTH
from cabinet.view.motion import scatter
from cabinet.view.palette import WHITE, Colour, deepen, mix
from cabinet.view.stage import Stage

DUNES, HARBOUR, VILLAGE, AURORA, MOON, PLANET, GIANT, SUN, NOVA, QUASAR = range(10)
# A background is stored in strips, each small enough to decode within a frame.
STRIPS = 6
RAY_PHASES, RAY_RINGS = 32, 8
RAY_STEP = 3  # Ticks between turns of the rays.

_SPECKS = [(scatter(n) * WIDTH, scatter(n + 50) * HEIGHT, scatter(n + 100)) for n in range(40)]


def sky(stage: Stage, number: int) -> None:
    for strip in range(STRIPS):
        stage.canvas.blit(stage.art[f"sky{number}/{strip}"], (0, strip * HEIGHT // STRIPS))


def ray_phase(stage: Stage, age: int) -> int:
    return 0 if stage.calm else age // RAY_STEP % RAY_PHASES


def rays(stage: Stage, colour: Colour, phase: int) -> None:
    """A sunburst, turned by shifting its palette."""
    colours = [shade for ring in _ray_shades(colour) for shade in ring[phase:] + ring[:phase]]
    for number in range(STRIPS):
        strip = stage.art[f"rays/{number}"]
        strip.set_palette(colours)
        stage.canvas.blit(strip, (0, number * HEIGHT // STRIPS))


@lru_cache(maxsize=8)
def _ray_shades(colour: Colour) -> list[list[Colour]]:
    rings = []
    for ring in range(RAY_RINGS):
        far = ring / (RAY_RINGS - 1)
        dark = mix(deepen(colour), (30, 6, 84), 0.08 + 0.9 * far)
        light = mix(mix(dark, deepen(colour), 0.28), WHITE, 0.16 * (1 - far))
        edge = [mix(dark, light, 0.33), mix(dark, light, 0.67)]
        half = RAY_PHASES // 2 - len(edge)
        rings.append([dark] * half + edge + [light] * half + edge[::-1])
    return rings


def confetti(stage: Stage, age: int, count: int, speed: float = 1) -> None:
    """Coloured stars, falling for ever."""
    art = stage.art
    stage.canvas.fblits(
        (
            art[f"spark/{number % 6}/{int(depth * 3)}"],
            (
                x + 14 * math.sin(age / 40 + number),
                (y + age * speed * (1.6 - depth)) % (HEIGHT + 20) - 20,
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
    for number in range(3):
        shot, time = divmod(age + number * 23, 70)
        seed = shot * 3 + number
        x, y = 60 + 520 * scatter(seed), 50 + 200 * scatter(seed + 999)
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
