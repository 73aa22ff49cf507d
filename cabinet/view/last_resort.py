"""What is shown when a screen cannot be drawn. It needs none of the cabinet's own art."""

import pygame

from cabinet.view import layout, palette


def draw_last_resort(canvas: pygame.Surface, credits: int, error: Exception) -> None:
    canvas.set_clip(None)
    canvas.fill(palette.NIGHT)
    pygame.font.init()
    text = f"ONE MOMENT, PLEASE\n\nCREDITS {credits}\n\n{error!r:.200}"
    lines = pygame.font.Font(None, 28).render(text, True, palette.WHITE, None, layout.SAFE.width)
    canvas.blit(lines, lines.get_rect(center=layout.SAFE.center))
