"""The title's picture: the logo, the characters, what to do next, and the prices."""

from collections.abc import Sequence
from typing import NamedTuple

from pygame import Rect

from cabinet.view import backdrop, characters, palette, widgets
from cabinet.view.layout import LARGE, NORMAL, SMALL
from cabinet.view.motion import ease, share, wave
from cabinet.view.stage import Stage
from engine.games import GAMES

# Each letter of the logo, and how far along it stands.
_LETTERS = tuple(zip("STARFALL", (0, 66, 122, 190, 258, 318, 386, 448), strict=True))
_SKIES = (backdrop.VILLAGE, backdrop.AURORA, backdrop.HARBOUR)
_VISIT_TICKS = 300
_SKY_TICKS = 4 * _VISIT_TICKS
Prices = Sequence[tuple[str, str]]
_SPACE, _GAP = 12, 26
_TURN_TICKS = 150
_PITCH, _MOST_ROWS = 29, 3


class _Places(NamedTuple):
    syllables: tuple[tuple[int, int], tuple[int, int]]  # Where the logo would start, for each.
    star: tuple[int, int]
    game: int
    pair: tuple[int, int]  # From the centre, and down.
    prompt: int


_WIDE = _Places(((96, 122), (96, 122)), (370, 46), 262, (210, 266), 398)
_TALL = _Places(((120, 140), (-90, 246)), (250, 60), 376, (122, 530), 672)


class TitleScreen:
    def __init__(self, stage: Stage, games: Sequence[str] = tuple(GAMES)) -> None:
        self._stage, self._games = stage, games

    def draw(self, age: int, prompt: str, prices: Prices, news: str = "") -> None:
        stage = self._stage
        stage.begin_screen(self._paint, _SKIES[age // _SKY_TICKS % len(_SKIES)])
        at, centre, tall = stage.pick(_WIDE, _TALL), stage.centre, stage.upright
        backdrop.meteors(stage, age)
        backdrop.confetti(stage, age, 12, 0.6)
        self._draw_characters(at, age)
        sway = wave(age, 700, 10)
        for number, (letter, x) in enumerate(_LETTERS):
            left, top = at.syllables[number // 4]
            stage.put(f"logo/{letter}", left + x + sway, top + wave(age - 11 * number, 130, 6))
        stage.put("logo/star", at.star[0] + 6 * sway, at.star[1] + wave(age, 150, 4))
        # The games take turns under the logo.
        turn, time = divmod(age, _VISIT_TICKS // 2)
        game = self._games[turn % len(self._games)]
        zoom = ease(time + 1, 0, 10) if turn and len(self._games) > 1 else 1
        widgets.logo(stage, game, centre - sway, at.game + wave(age, 170, 4), zoom, small=not tall)
        y, room = at.prompt + wave(age, 90, 2), stage.aspect.safe.width - 24
        stage.shout(prompt, centre + sway, y, LARGE, widgets.prompt_colour(stage, age), room=room)
        if news:
            box = Rect(0, 0, min(stage.text_width(news), room) + 24, 36)
            box.center = round(centre - sway), round(y - 46)
            stage.panel(box, palette.GREEN)
            stage.shout(news, *box.center, NORMAL, palette.GREEN, room=room)
        if tall:
            _price_column(stage, prices, centre - sway, y + 42, age)
        else:
            _price_row(stage, prices, centre - sway, y + 30, room, age)

    def _paint(self, sky: int) -> None:
        backdrop.sky(self._stage, sky)
        if self._stage.upright:
            widgets.darken_foot(self._stage, _TALL.prompt - 26)

    def _draw_characters(self, at: _Places, age: int) -> None:
        """The two players, and then each rival in turn with one of them."""
        visit, time = divmod(age, _VISIT_TICKS)
        away = share(time, _VISIT_TICKS - 14, 14) ** 2 + (1 - ease(time, 0, 18)) * bool(visit)
        guests = (characters.PLAYERS[1], *characters.RIVALS)
        guest = visit % len(guests)
        pair = (characters.PLAYERS[guest % 2], guests[guest])
        for side, who in enumerate(pair):
            mood = "win" if 60 <= time - 110 * side < 150 else "idle"
            x = self._stage.aspect.centre + (at.pair[0] + 250 * away) * (1 if side else -1)
            who.draw_large(self._stage, mood, x, at.pair[1], age + 30 * side)


def expect_title(stage: Stage) -> None:
    backdrop.expect_sky(stage, _SKIES[0])


def _price_row(stage: Stage, prices: Prices, x: float, y: float, room: int, age: int) -> None:
    """Side by side, by their middle. If they do not all fit, they take turns."""
    size = NORMAL if len(prices) == 1 else SMALL
    widest = max(_width(stage, price, size) for price in prices)
    shown = _turn(prices, max(1, (room + _GAP) // (widest + _GAP)), age)
    x -= (sum(_width(stage, price, size) + _GAP for price in shown) - _GAP) / 2
    for price in shown:
        _draw(stage, price, x + stage.text_width(price[0]), y, size)
        x += _width(stage, price, size) + _GAP


def _price_column(stage: Stage, prices: Prices, x: float, y: float, age: int) -> None:
    """One under another, the first at `y`."""
    pay, buys = (max(map(stage.text_width, words)) for words in zip(*prices, strict=True))
    for row, price in enumerate(_turn(prices, _MOST_ROWS, age)):
        _draw(stage, price, x + (pay - buys - _SPACE) / 2, y + row * _PITCH, NORMAL)


def _turn(prices: Prices, most: int, age: int) -> Prices:
    turns = -(-len(prices) // most)
    each = -(-len(prices) // turns)
    first = age // _TURN_TICKS % turns * each
    return prices[first : first + each]


def _width(stage: Stage, price: tuple[str, str], size: str) -> int:
    return stage.text_width(price[0]) + _SPACE + stage.text_width(price[1], size)


def _draw(stage: Stage, price: tuple[str, str], joint: float, y: float, size: str) -> None:
    pay, buys = price
    stage.shout(pay, joint - stage.text_width(pay) // 2, y, NORMAL, palette.WHITE)
    stage.shout(buys, joint + _SPACE + stage.text_width(buys, size) // 2, y, size, palette.CYAN)
