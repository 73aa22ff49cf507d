"""Curves for animation. Each is a function of time alone, so any frame can be drawn cold."""

import math


def share(age: float, start: float, length: float) -> float:
    """How far `age` is through a span, from 0 to 1."""
    return min(1.0, max(0.0, (age - start) / length))


def ease(age: float, start: float, length: float) -> float:
    """From 0 to 1, quickly at first."""
    return 1 - (1 - share(age, start, length)) ** 3


def pop(age: float, length: float = 12) -> float:
    """A zoom that grows from small, overshoots and settles at exactly 1."""
    if age >= length:
        return 1
    left = 1 - max(age, 0) / length
    return 1 - 2.9 * left**3 + 2.2 * left**2


def swell(age: float, length: float = 10, by: float = 0.4) -> float:
    """A zoom that starts large and settles at exactly 1."""
    return 1 + by * (1 - share(age, 0, length)) ** 2


def wave(age: float, period: float, height: float = 1) -> float:
    return height * math.sin(age * math.tau / period)


def scatter(number: int) -> float:
    """A fixed pseudo-random fraction for each whole number, unrelated to any game's dice."""
    return math.sin(number * 12.9898 + 4.1) * 43758.5453 % 1
