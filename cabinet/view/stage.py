"""What every screen draws with: the canvas, the art and the font."""

import pygame
from pygame import Rect, Surface

from cabinet.view import palette
from cabinet.view.art import Art
from cabinet.view.font import Font
from cabinet.view.layout import HEIGHT, HUGE, LARGE, NORMAL, SMALL, WIDTH
from cabinet.view.palette import Colour

__all__ = ["HUGE", "LARGE", "NORMAL", "SMALL", "Stage"]


class Stage:
    def __init__(self) -> None:
        self.canvas = Surface((WIDTH, HEIGHT), 0, 32)
        self.calm = False
        self.art = Art()
        self.font = Font(self.art)

    def warm_up(self) -> bool:
        """Decode one small sheet of art. Call it each frame; False once all are ready."""
        return self.art.warm_up()

    def text(
        self,
        string: str,
        at: tuple[int, int],
        size: str = NORMAL,
        colour: Colour = palette.WHITE,
        align: str = "left",
    ) -> Rect:
        """Draw one line. `at` is its top, and its left, centre or right as `align` says."""
        line = self.font.line(string, size, colour)
        x, y = at
        if align != "left":
            x -= line.get_width() // 2 if align == "centre" else line.get_width()
        return self.canvas.blit(line, (x, y))

    def text_width(self, string: str, size: str = NORMAL) -> int:
        return self.font.width(string, size)

    def panel(
        self, rect: Rect | tuple[int, int, int, int], colour: Colour = palette.VIOLET
    ) -> None:
        """An opaque box with a coloured rim."""
        box = Rect(rect)
        pygame.draw.rect(self.canvas, palette.PANEL, box, border_radius=10)
        pygame.draw.rect(self.canvas, colour, box, 2, border_radius=10)
