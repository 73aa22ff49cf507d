"""Lines of text in the cabinet's own font, tinted and kept in a bounded cache."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

import pygame
from pygame import Surface

from cabinet import language
from cabinet.language import translate
from cabinet.view import letters
from cabinet.view.art import Art
from cabinet.view.layout import LARGE, LINE_HEIGHT, NORMAL, SLIM, SMALL, WIDTH
from cabinet.view.palette import WHITE, Colour, deepen, mix

# How far each glyph's outline lies under its neighbour's.
OVERLAP = {"small": 0, "slim": 0, "normal": 2, "large": 4, "huge": 6}
CACHE_PIXELS = 200_000
_MOST_GLYPHS = 1000  # Of one size. Other cabinets' names could bring thousands.
# No line is cut short on screen, yet an endless string cannot ask for an endless surface.
LONGEST_LINE = WIDTH // 5
_LONGEST_TEXT = 1000
_SPACED = r"!-\u052f\u1e00-\u20cf"  # Latin, Greek, Cyrillic, punctuation and currencies.
# Japanese may break at any letter, but not before a stop or a long vowel.
_WORD = re.compile(rf" *(?:[{_SPACED}]{{1,30}}|[^ ])[\u3001\u3002\u300d\u30fc\uff01\uff09\uff1f]?")


@lru_cache(maxsize=32)
def _shades(colour: Colour) -> tuple[Colour, Colour]:
    return mix(colour, WHITE, 0.55), mix(colour, deepen(colour), 0.6)


class Font:
    def __init__(self, art: Art) -> None:
        self._art = art
        self._glyphs: dict[str, dict[str, Surface]] = {size: {} for size in LINE_HEIGHT}
        # Two generations: a line that is still in use moves to the new one and so survives.
        self._new: dict[tuple[str, str, Colour, int], Surface] = {}
        self._old: dict[tuple[str, str, Colour, int], Surface] = {}
        self._new_pixels = 0
        self._warming_for = language.ENGLISH
        self._warming: Iterator[str] = iter(())
        # A line is measured at every frame, and once before it is made.
        self._placed = lru_cache(maxsize=256)(self._set)
        self._wrap = lru_cache(maxsize=32)(self._broken)

    def warm_up(self) -> bool:
        """Make one more of the letters that English lacks. False once a player needs no more."""
        if self._warming_for != language.current:
            counts = Counter(language.players_words()).most_common()
            self._warming = (letter for letter, _count in counts if not letter.isascii())
            self._warming_for = language.current
        if letter := next(self._warming, ""):
            for size in SMALL, NORMAL, LARGE:
                self._set(letter, size)
        return bool(letter)

    def line(self, string: str, size: str, colour: Colour, room: int = 0) -> Surface:
        """Translated, and narrowed if it is wider than `room`.

        Any headroom is added above and below alike, so its middle stays put.
        """
        key = (translate(string), size, colour, room)
        line = self._new.get(key)
        if line is None:
            line = self._old.pop(key, None) or self.render(string, size, colour)
            if 0 < room < line.width:
                line = pygame.transform.smoothscale(line, (room, line.height))
            self._new_pixels += line.get_width() * line.get_height()
            if self._new_pixels > CACHE_PIXELS:
                self._old, self._new, self._new_pixels = self._new, {}, 0
            self._new[key] = line
        return line

    def width(self, string: str, size: str) -> int:
        return self._placed(translate(string), size)[1]

    def wrap(self, text: str, size: str, width: int) -> tuple[str, ...]:
        """Translated, and broken between words. Each line of `text` starts a new one."""
        return self._wrap(translate(text), size, width)

    def render(self, string: str, size: str, colour: Colour) -> Surface:
        """A line that is not cached: for text that is drawn once."""
        glyphs, width = self._placed(translate(string)[:LONGEST_LINE], size)
        usual = LINE_HEIGHT[size]
        height = max([glyph.height for glyph, _x in glyphs], default=usual)
        line = Surface((max(width, 1), height), pygame.SRCALPHA, 32)
        placed = [(glyph, (x, (height - glyph.height) // 2)) for glyph, x in glyphs]
        line.fblits(placed, pygame.BLEND_RGBA_MAX)  # Only outlines overlap, and blending is dear.
        if size in (SMALL, SLIM):
            line.fill(colour, special_flags=pygame.BLEND_RGB_MULT)
            return line
        # Three bands, pale to deep, as on a painted marquee.
        headroom = (height - usual) // 2
        upper, lower = headroom + usual * 3 // 10, headroom + usual * 11 // 20
        pale, deep = _shades(colour)
        for band, top, bottom in (pale, 0, upper), (colour, upper, lower), (deep, lower, height):
            line.fill(band, (0, top, width, bottom - top), pygame.BLEND_RGB_MULT)
        return line

    def _broken(self, text: str, size: str, width: int) -> tuple[str, ...]:
        lines = []
        for part in text[:_LONGEST_TEXT].splitlines():
            lines.append("")
            used = OVERLAP[size]
            for word in _WORD.findall(part):
                used += self._set(word, size)[1] - OVERLAP[size]
                if lines[-1] and used > width:
                    lines.append(word.lstrip())
                    used = self._set(lines[-1], size)[1]
                else:
                    lines[-1] += word
        return tuple(lines)

    def _set(self, string: str, size: str) -> tuple[list[tuple[Surface, int]], int]:
        """Each glyph with its left edge, and the width of them all."""
        known, overlap = self._glyphs[size], OVERLAP[size]
        placed = []
        x = 0
        for character in string if string.isascii() else letters.plain(string):
            glyph = known.get(character)
            if glyph is None:
                if len(known) > _MOST_GLYPHS:
                    known.clear()
                glyph = known[character] = letters.glyph(self._art, character, size)
            placed.append((glyph, x))
            x += glyph.width - overlap
        return placed, x + overlap if placed else 0
