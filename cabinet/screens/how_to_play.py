"""Short lessons for each game, played out by the real rules."""

from pygame import Rect

from cabinet.language import _, translate
from cabinet.view import backdrop, characters, palette, widgets
from cabinet.view.games import look_of
from cabinet.view.layout import LARGE, NORMAL, SMALL, WELL_SIZE, WELL_TOP
from cabinet.view.motion import pop, share, wave
from cabinet.view.play.attacks import draw_energy
from cabinet.view.play.board import BoardView
from cabinet.view.play.controls import CONTROLS, draw_control
from cabinet.view.play.effects import Effects
from cabinet.view.play.well import Well
from cabinet.view.stage import Stage
from engine import notation
from engine.board import WAITING, Seat, Tally
from engine.controls import DOWN, LEFT, RIGHT, A, B
from engine.events import Event
from engine.field import Piece
from engine.games import GAMES
from engine.setup import GameSetup
from engine.stick import Stick
from engine.timings import TIMINGS

LESSON_TICKS = 280
_PRESSES = {"<": LEFT, ">": RIGHT, "a": A, "b": B}
_FIRST_PRESS, _PRESS_EVERY, _PRESS_SHOWN = 30, 22, 12
_BOX, _TALL_BOX = Rect(262, 150, 340, 146), Rect(70, 92, 340, 140)
_WELL, _TALL_WELL = Rect((48, WELL_TOP), WELL_SIZE), Rect((144, 268), WELL_SIZE)
_FOOT, _TALL_FOOT = (318, 370), (130, 722)  # Where the player stands, beside the controls.


class HowToPlayScreen:
    def __init__(self, stage: Stage, game: str) -> None:
        self._stage, self._game, self._look = stage, game, look_of(game)
        self.duration = len(self._look.lessons) * LESSON_TICKS
        self._log: list[Event] = []
        self._begin(0)

    def draw(self, age: int) -> None:
        stage = self._stage
        number, time = divmod(age % self.duration, LESSON_TICKS)
        stage.stand_up()
        box, moved = stage.pick(_BOX, _TALL_BOX), self._view.well.box != self._well_box()
        if number != self._number or time < self._time or moved:
            self._begin(number)
        while self._time < time:
            self._tick()
        stage.set_scenery(self._view, self._paint)
        self._view.settle()
        stage.show_scenery()
        lesson = self._lesson
        stage.shout(
            lesson.heading,
            box.centerx,
            box.top + 40,
            LARGE,
            palette.GOLD,
            pop(time + 3),
            room=box.width - 24,
        )
        (x, y), small = stage.pick((472, 82), (372, 52)), stage.upright
        widgets.logo(stage, self._game, x + wave(age, 400, 8), y + wave(age, 130, 3), small=small)
        if lesson.clash:
            self._draw_clash(time)
        else:
            self._draw_controls(time)
        self._view.draw()
        self._view.draw_pair()
        self._effects.draw()
        if time == LESSON_TICKS - 1 and number + 1 < len(self._look.lessons):
            self.paint_ahead(number + 1)

    def paint_ahead(self, lesson: int = 0) -> None:
        backdrop.expect_sky(self._stage, self._look.skies.first_lesson + lesson)

    def _begin(self, number: int) -> None:
        self._number, self._time = number, 0
        self._lesson = lesson = self._look.lessons[number]
        game, setup = GAMES[self._game], GameSetup(self._game, "solo", 0)
        stick = Stick(TIMINGS[setup.rules_version])
        self.board = game.board(Seat(setup, 0, 1, False, stick, Tally(), self._log))
        self.board.field = notation.parse(lesson.field.split(), game.grid)
        lower, upper = (Piece(notation.LETTERS.index(c.lower()), c.isupper()) for c in lesson.pair)
        self.board.previews[0] = (lower, upper)
        self._effects = Effects(self._stage)
        well = Well(self._stage, self._game, self._well_box())
        self._view = BoardView(well, self.board, self._effects)

    def _well_box(self) -> Rect:
        return self._stage.pick(_WELL, _TALL_WELL)

    def _held(self, for_ticks: int) -> int:
        press, since = divmod(self._time - _FIRST_PRESS, _PRESS_EVERY)
        presses = self._lesson.presses
        if press >= len(presses):
            return DOWN if self.board.pair else 0
        return _PRESSES[presses[press]] if press >= 0 and since < for_ticks else 0

    def _tick(self) -> None:
        self._time += 1
        board = self.board
        if not (board.pairs and board.phase == WAITING):  # A lesson has only one pair.
            board.stick.read(self._held(1))
            board.tick()
        self._effects.update()
        self._view.update()
        for event in self._log:
            self._view.notice(event)
        self._log.clear()

    def _paint(self) -> None:
        stage, view = self._stage, self._view
        backdrop.sky(stage, self._look.skies.first_lesson + self._number)
        view.well.paint_empty(0)
        view.well.paint_ceiling(0)
        view.take_empty_well()
        box, count = stage.pick(_BOX, _TALL_BOX), f"{self._number + 1}/{len(self._look.lessons)}"
        widgets.glass(stage, box, "gold")
        # Translators: on a wide screen it has three lines of about seven letters, split at spaces.
        heading = translate(_("HOW TO PLAY"))
        if stage.upright:
            stage.shout(heading, 160, 44, NORMAL, palette.WHITE, room=260)
        else:
            for number, word in enumerate(heading.split(maxsplit=2)):
                stage.shout(word, 298, 44 + 26 * number, NORMAL, palette.WHITE, room=96)
        stage.shout(count, *stage.pick((298, 122), (160, 70)), SMALL, palette.GOLD)
        lines, room = self._lesson.lines, box.width - 16
        size = stage.fitting(max(lines, key=stage.text_width), room, NORMAL)
        for number, line in enumerate(lines):
            y = box.top + 84 + 28 * number
            stage.shout(line, box.centerx, y, size, palette.WHITE, room=room)
        if not self._lesson.clash:
            x, y = stage.pick(_FOOT, _TALL_FOOT)
            widgets.glass(stage, Rect(x + 50, y - 48, 240, 104), "violet")

    def _draw_controls(self, time: int) -> None:
        stage, held = self._stage, self._held(_PRESS_SHOWN)
        x, y = stage.pick(_FOOT, _TALL_FOOT)
        for along, (control, words) in zip((96, 170, 242), CONTROLS.items(), strict=True):
            draw_control(stage, control, x + along, y - 8, held)
            colour = palette.GOLD if held & control else palette.WHITE
            stage.shout(words, x + along, y + 32, SMALL, colour, room=68)
        x -= 12
        characters.PLAYERS[0].draw_small(stage, "win" if self.board.chain else "idle", x, y, time)

    def _draw_clash(self, time: int) -> None:
        """A small attack comes over, meets a larger one, and what is left goes home."""
        stage = self._stage
        foot, floor = stage.pick(_FOOT, _TALL_FOOT)
        left, right, y = foot + 28, foot + 198, floor - 14
        thrown, met, landed = 150, 190, 235
        middle = left + 0.4 * (right - left)
        mood = "idle" if time < thrown else "throw" if time < landed else "win"
        characters.PLAYERS[0].draw_small(stage, mood, left - 36, floor, time)
        mood = "throw" if time < met else "worry" if time < landed else "hurt"
        characters.RIVALS[0].draw_small(stage, mood, right + 30, floor, time, flip=True)
        if time < met:
            draw_energy(stage, 1, 6, right + (middle + 24 - right) * time / met, y, time)
            if self.board.chain:
                x = left + (middle - 24 - left) * share(time, thrown, met - thrown)
                draw_energy(stage, 0, 8 * self.board.chain, x, y, time)
        elif time < landed:
            draw_energy(
                stage, 0, 6, middle + (right - middle) * share(time, met, landed - met), y, time
            )
        backdrop.starburst(stage, middle, y, time - met, 4, 70)
