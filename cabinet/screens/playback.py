"""A session on the screen and the speaker, whoever is at the controls."""

from collections.abc import Iterator, Sequence

from cabinet.hardware.audio.speaker import Audio
from cabinet.language import _
from cabinet.view import backdrop, characters, palette, sound_cues, widgets
from cabinet.view.characters import Actor
from cabinet.view.games import look_of
from cabinet.view.layout import LARGE, NORMAL
from cabinet.view.play import banners
from cabinet.view.play.attacks import AttackView
from cabinet.view.play.blob import BlobView
from cabinet.view.play.board import BoardView
from cabinet.view.play.controls import ControlsView
from cabinet.view.play.effects import Effects
from cabinet.view.play.hints import HintView
from cabinet.view.play.panels import OneFieldPanels, TwoFieldPanels
from cabinet.view.play.well import Well
from cabinet.view.sketch import Sketch
from cabinet.view.stage import Stage
from engine.board import OUT, WON
from engine.controls import TICKS_PER_SECOND, Controls
from engine.events import Event
from engine.session import ROUND_OVER, Session


class ShownGame:
    def __init__(self, screen: "PlayScreen", audio: Audio) -> None:
        self.screen, self.session, self._audio = screen, screen.session, audio

    def present(self, events: Sequence[Event]) -> None:
        self.screen.update(events)
        sound_cues.play_events(self._audio, self.session, events)

    def play_next(self, inputs: Iterator[Controls]) -> bool:
        """Play one tick from `inputs`. False once they, or the game, have ended."""
        controls = None if self.session.finished else next(inputs, None)
        if controls is not None:
            self.present(self.session.tick(controls))
        return controls is not None

    def tune(self) -> tuple[str | None, bool]:
        return sound_cues.tune_for(self.session)


def screen_for(session: Session) -> type["PlayScreen"]:
    if not session.course:
        return PlayScreen
    from cabinet.screens.puzzle_playback import PuzzleScreen  # Start-up loads no puzzle.

    return PuzzleScreen


def _sky(session: Session) -> int:
    if (session.ladder or session.facing_master) and session.rival is not None:
        return characters.OPPONENTS[session.rival].sky
    if session.fighting:
        return (session.setup.seed + session.round) % (backdrop.QUASAR + 1)
    return min(sound_cues.stage_of(session), backdrop.QUASAR)


class PlayScreen:
    one_field_panels = OneFieldPanels

    def __init__(
        self,
        stage: Stage,
        session: Session,
        hi_score: int = 0,
        caption: str = "",
        *,
        wins: tuple[int, int] = (0, 0),
        hinted: bool = False,
    ) -> None:
        self._stage, self.session, self.caption, self._hinted = stage, session, caption, hinted
        panels = self.one_field_panels if None in session.boards else TwoFieldPanels
        self._panels = panels(stage, session, hi_score, wins)
        self._upright = stage.upright
        self._effects, self._sketch = Effects(stage), Sketch()
        self._attacks = AttackView(stage, session, self._effects)
        self._age = 0
        self._drawn_at: int | None = None
        self._scenery = (0, 0)  # The round and the sky of the last that it painted.
        self._hints: dict[int, HintView] = {}  # By side.
        self._begin_round()

    def update(self, events: Sequence[Event]) -> None:
        """Call once after each tick of the session, with that tick's events."""
        session = self.session
        self._age += 1
        if session.round != self._round:
            self._begin_round()
        self._effects.update()
        for view, actor in self._players:
            view.update(session.phase == ROUND_OVER or view.board.phase in (OUT, WON))
            actor.update()
        for aid in self._aids:
            aid.update()
        for event in events:
            self._attacks.notice(event, self._age)
            self._panels.notice(event, self._age)
            for view, actor in self._players:
                actor.notice(event)
                if remark := actor.remark(event):
                    view.say(remark, palette.mix(actor.who.colour, palette.WHITE, 0.4))
                if getattr(event, "side", view.board.side) == view.board.side:
                    view.notice(event)
                    if hints := self._hints.get(view.board.side):
                        hints.notice(event)

    def draw(self) -> None:
        stage, session, age = self._stage, self.session, self._age
        self._draw_panels()
        for view, _actor in self._players:
            view.draw()
            if view.ended_for:
                drawn = session.round_winner is None
                banners.draw_ending(stage, view.board, view.well.box, view.ended_for, drawn)
            elif blob := self._blobs.get(view.board.side):
                blob.draw(self._panels.blob(view.board.side))
        if session.fighting:
            self._attacks.draw(age)
        self._effects.draw()
        self._panels.draw_notice(self.caption, age)
        for controls in self._controls:
            controls.draw()
        for hints in self._hints.values():
            hints.draw(age)
        for view, _actor in self._players:
            view.draw_pair()
        banners.draw_banner(stage, session)

    def draw_countdown(self, ticks_left: int) -> None:
        """In place of `draw`. The pieces are hidden, or every pause would be time to plan."""
        stage = self._stage
        seconds, part = divmod(max(ticks_left, 1) - 1, TICKS_PER_SECOND)
        self._draw_panels()
        self._panels.draw_notice(self.caption, self._age)
        for view, _actor in self._players:
            box, side = view.well.box, view.board.side
            stage.canvas.fill(palette.NIGHT, self._panels.previews(side))
            stage.shout("?", *self._panels.previews(side).center, LARGE, palette.DIM)
            stage.canvas.fill(palette.PANEL, box)
            for y in range(box.top + 22, box.bottom, 24):
                stage.canvas.fill(palette.NIGHT, (box.left, y, box.width, 2))
            stage.shout(
                _("GET READY"), box.centerx, box.top + 108, NORMAL, palette.WHITE, room=box.width
            )
            widgets.big_number(stage, seconds + 1, *box.center, TICKS_PER_SECOND - 1 - part)

    def paint_ahead(self) -> None:
        """Spare the first frame of any screen of this game."""
        self._stage.paint_ahead(self._ground(), self._paint_ground)

    def _draw_panels(self) -> None:
        stage = self._stage
        if stage.stand_up() != self._upright:
            self._rearrange()
        running, self._drawn_at = self._drawn_at == self._age - 1, self._age
        wanted, old = (self._round, _sky(self.session)), (self, self._scenery) if running else None
        if stage.set_scenery((self, wanted), self._paint_ground, self._paint_panels, after=old):
            self._scenery = wanted
            for view, _actor in self._players:
                view.take_empty_well()
        if self._scenery[0] == self._round:  # A new round's pieces wait for their own scenery.
            for view, _actor in self._players:
                view.settle()
        stage.sketch_over_scenery(self._sketch)
        for view, actor in self._players:
            self._panels.draw(view.well, view.board, actor, self._age)

    def _rearrange(self) -> None:
        """The monitor has changed its shape in mid-game."""
        self._upright, self._sketch = self._stage.upright, Sketch()
        self._effects.clear()
        for view, _actor in self._players:
            view.well.move_to(self._panels.well(view.board.side))
            view.score_line = self._panels.score_line(view.board.side)

    def _begin_round(self) -> None:
        session = self.session
        self._round = session.round
        self._players: list[tuple[BoardView, Actor]] = []
        self._blobs: dict[int, BlobView] = {}
        self._controls: list[ControlsView] = []
        for board in filter(None, session.boards):
            well = Well(self._stage, session.setup.game, self._panels.well(board.side))
            view = BoardView(well, board, self._effects, self._panels.score_line(board.side))
            self._players.append((view, Actor(session, board)))
            if look_of(session.setup.game).largest_blob:
                self._blobs[board.side] = BlobView(session, well, board)
            if board.side in session.people and not self.caption:
                if session.round == 1:
                    self._controls.append(ControlsView(well, board))
                if self._hinted:
                    self._hints.setdefault(board.side, HintView(session, view)).view = view
        self._aids: list[BlobView | ControlsView | HintView] = [*self._blobs.values()]
        self._aids += [*self._controls, *self._hints.values()]

    def _ground(self) -> object:
        """All that the sky and the empty wells are painted from."""
        wells = [(view.board.side, tuple(view.well.box)) for view, _actor in self._players]
        return _sky(self.session), self.session.setup.game, wells

    def _paint_ground(self) -> None:
        if not self._stage.show_painted(self._ground()):
            backdrop.sky(self._stage, _sky(self.session))
            for view, _actor in self._players:
                view.well.paint_empty(view.board.side)

    def _paint_panels(self) -> None:
        self._panels.paint()
        for view, _actor in self._players:
            view.well.paint_ceiling(view.board.side)
