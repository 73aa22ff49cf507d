"""Shows one recorded game, with no coins, records or panel."""

from contextlib import closing
from functools import partial

import pygame

from cabinet.hardware.audio.speaker import Audio
from cabinet.hardware.display.opening import open_display
from cabinet.hardware.pacing import Pacer
from cabinet.screens.playback import ShownGame, screen_for
from cabinet.settings.table import Settings
from cabinet.view import side_art
from cabinet.view.stage import Stage
from engine.replay import Replay
from engine.session import Session


def show_replay(recorded: Replay, settings: Settings, speed: int) -> None:
    with closing(open_display(settings.display)) as display, closing(Audio()) as audio:
        stage = Stage(display.canvas)
        stage.calm = settings.display.reduce_flashing
        display.side_art = partial(side_art.paint, stage.art)
        audio.configure(settings.sound)
        session = Session(recorded.setup)
        shown = ShownGame(screen_for(session)(stage, session, caption="REPLAY"), audio)
        inputs, pacer = recorded.inputs(), Pacer()
        while not any(_asks_to_stop(event) for event in pygame.event.get()):
            if not all(shown.play_next(inputs) for _ in range(pacer.wait() * speed)):
                break
            audio.music(*shown.tune())
            audio.update()
            stage.screen = display.shape
            stage.warm_up()
            stage.begin_frame()
            shown.screen.draw()
            stage.end_frame()
            display.show(stage.picture, stage.changed)
            pacer.shown(display.swap)


def _asks_to_stop(event: pygame.Event) -> bool:
    escape = event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE
    return escape or event.type == pygame.QUIT
