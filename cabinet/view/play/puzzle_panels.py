"""What stands beside a puzzle: its goal and idea, its pairs, the clock and the lives."""

from functools import partial
from typing import NamedTuple

from pygame import Rect

from cabinet.language import _
from cabinet.view import names, palette, widgets
from cabinet.view.characters import Actor
from cabinet.view.layout import LARGE, LINE_HEIGHT, NORMAL, SMALL
from cabinet.view.play import places, puzzle_words
from cabinet.view.play.panels import OneFieldPanels, draw_name
from cabinet.view.play.well import Well
from cabinet.view.sound_cues import LAST_PUZZLE_TICKS
from engine.board import Board
from engine.controls import TICKS_PER_SECOND
from engine.puzzles.course import ANSWER, LIVES, Course

_LAST_SECONDS = LAST_PUZZLE_TICKS // TICKS_PER_SECOND
_PAIR_PITCH = 52, 84  # Side by side, and one under another.


class _Boxes(NamedTuple):
    goal: Rect
    clock: Rect
    lives: Rect


_WIDE = _Boxes(Rect(432, 20, 172, 208), Rect(36, 232, 78, 62), Rect(116, 232, 92, 62))
_TALL = _Boxes(Rect(24, 24, 432, 156), Rect(26, 193, 98, 62), Rect(26, 261, 98, 62))


def seconds_on(course: Course) -> int:
    return -(-course.board.time_left // TICKS_PER_SECOND)


class PuzzlePanels(OneFieldPanels):
    layouts = (
        places.ONE_FIELD_WIDE._replace(
            next=Rect(432, 230, 172, 110),
            blob=Rect(432, 344, 172, 42),
            character=(122, 362),
            wins=(122, 426),
        ),
        places.ONE_FIELD_TALL._replace(
            logo=(332, 668),
            score=Rect(62, 636, 172, 124),
            next=Rect(356, 193, 98, 290),
            blob=Rect(353, 490, 104, 42),
        ),
    )

    @property
    def boxes(self) -> _Boxes:
        return self._stage.pick(_WIDE, _TALL)

    @property
    def _course(self) -> Course:
        assert self._session.course
        return self._session.course

    def paint(self) -> None:
        stage, setup, at, boxes = self._stage, self._session.setup, self.at, self.boxes
        widgets.logo(stage, setup.game, *at.logo, small=True)
        self._paint_boxes(
            # Translators: over the pairs that a puzzle gives. Up to 9 letters, as is LIVES.
            (at.next, _("PAIRS")),
            (boxes.clock, _("TIME")),
            (boxes.lives, _("LIVES")),
        )
        if self._has_blobs:
            stage.panel(at.blob, palette.SIDES[setup.side])
        if wins := self._wins[setup.side]:
            stage.shout(names.wins(wins), *at.wins, NORMAL, palette.GOLD, room=120)
        self._paint_goal(boxes.goal)

    def _paint_goal(self, box: Rect) -> None:
        stage, course, game = self._stage, self._course, self._session.setup.game
        puzzle, room = course.board.puzzle, box.width - 20
        widgets.plaque(stage, box, "gold")
        place = _("PUZZLE {number}/{count}", number=course.number, count=course.count)
        stage.shout(place, box.centerx, box.top + 20, SMALL, palette.WHITE, room=room)
        goal, idea = puzzle_words.goal(game, puzzle.goal), puzzle_words.idea(game, puzzle.idea)
        large = stage.fitting(goal, room, LARGE) == LARGE and stage.upright
        lines = [
            (line, size, colour)
            for words, size, colour in (
                (goal, LARGE if large else NORMAL, palette.GOLD),
                (idea, stage.pick(SMALL, NORMAL), palette.CYAN),
            )
            for line in stage.font.wrap(words, size, room)
        ]
        y = box.centery + 8 - sum(LINE_HEIGHT[size] for _line, size, _colour in lines) // 2 - 3
        for number, (line, size, colour) in enumerate(lines):
            y += 6 * (number > 0 and colour != lines[number - 1][2])
            stage.shout(line, box.centerx, y + LINE_HEIGHT[size] // 2, size, colour, room=room)
            y += LINE_HEIGHT[size]

    def draw(self, well: Well, board: Board, actor: Actor, age: int) -> None:
        stage, course = self._stage, self._course
        stage.keep("pairs", (board, board.placed), partial(self._draw_pairs, well))
        mood = "idle" if course.turn == ANSWER else actor.mood
        actor.who.draw_small(stage, mood, *self.at.character, age)
        score = course.tally.score if course.turn == ANSWER else actor.shown_score
        shown = score, course.lives, None if course.turn == ANSWER else seconds_on(course)
        stage.keep("figures", shown, partial(self._draw_standing, well, *shown))

    def _draw_pairs(self, well: Well) -> None:
        """In order. The one in hand is ringed, and those that are used are gone."""
        stage, box, board = self._stage, self.at.next, self._course.board
        pairs = board.puzzle.pairs
        for number, (pivot, partner) in enumerate(pairs):
            along = (number - (len(pairs) - 1) / 2) * stage.pick(*_PAIR_PITCH)
            x, y = stage.pick(
                (box.centerx + along, box.top + 64), (box.centerx, box.centery + along + 9)
            )
            rim = palette.GOLD if number == board.placed else palette.PANEL
            stage.rounded_box(Rect(x - 22, y - 36, 44, 72), palette.NIGHT, rim, 10)
            if number >= board.placed:
                stage.put(well.pieces.sprite(stage.art, partner), x, y - well.down // 2)
                stage.put(well.pieces.sprite(stage.art, pivot), x, y + well.down // 2)

    def _draw_standing(self, well: Well, score: int, lives: int, seconds: int | None) -> None:
        stage, box, (_goal, clock, left) = self._stage, self.at.score, self.boxes
        best = max(self._hi_score, score)
        stage.shout(f"{score:07}", box.centerx, box.top + 45, NORMAL, palette.WHITE)
        stage.shout(f"{best:07}", box.centerx, box.top + 99, NORMAL, palette.GREY)
        colour = palette.RED if seconds is not None and seconds <= _LAST_SECONDS else palette.WHITE
        figure = "--" if seconds is None else str(seconds)
        stage.shout(figure, clock.centerx, clock.top + 41, NORMAL, colour)
        for number in range(LIVES):
            point = "point/won" if number < lives else "point/open"
            stage.put(point, left.centerx + 23 * (number - (LIVES - 1) / 2), left.top + 40)
        draw_name(stage, self._session, well, self._session.setup.side)
