"""A few words for the player, such as news of a refund."""

import textwrap
from collections.abc import Sequence

from pygame import Rect

from cabinet.view import backdrop, cast, palette, trim
from cabinet.view.layout import CENTRE, LARGE, NORMAL
from cabinet.view.stage import Stage

_COLUMNS, _MOST_LINES = 32, 6


class MessageScreen:
    def __init__(self, stage: Stage, title: str, lines: Sequence[str]) -> None:
        self._stage, self._title = stage, title
        wrapped = [part for line in lines for part in textwrap.wrap(line, _COLUMNS) or [""]]
        self._lines = wrapped[:_MOST_LINES]
        self._box = Rect(40, 0, 560, 96 + 30 * len(self._lines))
        self._box.centery = 280

    def draw(self, age: int) -> None:
        stage = self._stage
        stage.set_scenery(self, self._paint)
        stage.show_scenery()
        backdrop.meteors(stage, age)
        for side, x in enumerate((250, 390)):
            cast.draw_small(
                stage, cast.PLAYERS[side], "idle", x, self._box.top - 54, age, bool(side)
            )

    def _paint(self) -> None:
        stage, box = self._stage, self._box
        backdrop.sky(stage, backdrop.HARBOUR)
        trim.glass(stage, box, "gold")
        size = stage.fitting(self._title, box.width - 32, LARGE)
        stage.shout(self._title, CENTRE, box.top + 44, size, palette.GOLD)
        for number, line in enumerate(self._lines):
            size = stage.fitting(line, box.width - 24, NORMAL)
            stage.shout(line, CENTRE, box.top + 90 + 30 * number, size, palette.WHITE)
