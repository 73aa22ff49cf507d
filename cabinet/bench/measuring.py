"""What the measurements share: a timer, the reference frame, and a fresh process to run in."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import pygame

from cabinet.errors import CabinetError

UNIT = "reference frames"


def seconds_for(work: Callable[[], object]) -> float:
    """This thread's processor time, which other programs on the machine barely disturb."""
    began = time.thread_time()
    work()
    return time.thread_time() - began


class ReferenceFrame:
    """One opaque 640x480 blit and 144 32-pixel alpha sprites. Needs an open display."""

    def __init__(self) -> None:
        self._backdrop = pygame.Surface((640, 480)).convert()
        self._backdrop.fill((20, 30, 80))
        self.canvas = self._backdrop.copy()
        self._sprite = pygame.Surface((32, 32), pygame.SRCALPHA).convert_alpha()
        pygame.draw.circle(self._sprite, (240, 60, 80, 128), (16, 16), 16)
        pygame.draw.circle(self._sprite, (240, 60, 80, 255), (16, 16), 14)
        # Staggered by half a cache line. Else the canvas's address can move the time by 70%.
        self._places = [
            (128 + 32 * x + 8 * (y % 2), 48 + 32 * y) for x in range(12) for y in range(12)
        ]
        self._timings: list[float] = []

    def sample(self, times: int = 5) -> None:
        """Call it among the measurements, so that both see the machine in the same mood."""
        self.draw()  # Warms the caches, as one frame does for the next.
        self._timings += [seconds_for(self.draw) for _ in range(times)]

    @property
    def seconds(self) -> float:
        return statistics.median(self._timings)

    def draw(self) -> None:
        self.canvas.blit(self._backdrop, (0, 0))
        for place in self._places:
            self.canvas.blit(self._sprite, place)


def in_new_process(module: str, *arguments: object) -> Any:
    """The JSON that the module prints, run with nothing yet imported, cached or allocated."""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    child = subprocess.run(command, capture_output=True, text=True, check=False)
    errors = [line for line in child.stderr.splitlines() if line.startswith("event=error")]
    if child.returncode or errors:  # A frame that raised would look cheap.
        raise CabinetError(f"{module} failed: {errors[0] if errors else child.stderr[-2000:]}")
    return json.loads(child.stdout)
