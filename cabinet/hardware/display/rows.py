"""Stretches a picture downwards into memory by copying rows, which is cheaper than scaling.

The pattern repeats: at 1080 lines, every 4 rows become 9. So each row of the pattern, taken from
every repeat, is seen as one picture of bytes, and 9 blits do the work of a loop over every row.
"""

import ctypes
import math
import mmap

import pygame
from pygame import Surface


class RowCopier:
    def __init__(
        self, picture: Surface, memory: mmap.mmap | bytearray, first: int, stride: int, lines: int
    ) -> None:
        """The picture, already as wide as it is shown, fills so many `lines` from byte `first`."""
        height, pitch, self._pixel = picture.height, picture.get_pitch(), picture.get_bytesize()
        repeats = math.gcd(height, lines)
        self._period, lines_a_repeat = height // repeats, lines // repeats
        size = picture.width * self._pixel, repeats
        # This checks that the last row fits. Holding both keeps the addresses below valid.
        screen = (ctypes.c_char * ((lines - 1) * stride + size[0])).from_buffer(memory, first)
        self._held = picture, screen
        self._rows = [
            _bytes_at(picture._pixels_address + row * pitch, size, self._period * pitch)
            for row in range(self._period)
        ]
        self._targets: list[list[Surface]] = [[] for _ in self._rows]
        for line in range(lines_a_repeat):
            target = _bytes_at(
                ctypes.addressof(screen) + line * stride, size, lines_a_repeat * stride
            )
            self._targets[(2 * line + 1) * height // (2 * lines)].append(target)

    def copy(self, left: int, right: int, top: int, bottom: int) -> None:
        period, x, width = self._period, left * self._pixel, (right - left) * self._pixel
        for y in range(top, min(bottom, top + period)):
            repeat, row = divmod(y, period)
            area = x, repeat, width, math.ceil((bottom - y) / period)
            for target in self._targets[row]:
                target.blit(self._rows[row], area, area)


def _bytes_at(address: int, size: tuple[int, int], pitch: int) -> Surface:
    """By address, because pygame wants a whole pitch after the last row, and never touches it."""
    memory = (ctypes.c_char * (pitch * size[1])).from_address(address)
    return pygame.image.frombuffer(memory, size, "P", pitch)
