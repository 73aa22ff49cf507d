"""Ways to look at a picture."""

from itertools import islice

import pygame
from PIL import Image


def pixels(surface, box=None):
    return pygame.image.tobytes(surface.subsurface(box or surface.get_rect()), "RGB")


def as_image(surface):
    return Image.frombytes("RGB", surface.get_size(), pixels(surface))


def run(frames, count):
    for _ in islice(frames, count):
        pass


def words_drawn(stage, draw):
    """Every line of text that `draw` puts on the screen."""
    words, line = [], stage.font.line
    stage.font.line = lambda string, *style: words.append(string) or line(string, *style)
    try:
        draw()
    finally:
        del stage.font.line
    return words
