"""The frame loop: switches and coins, scene, engine tick, view, display."""

import gc
import os
import threading
import time
from collections.abc import Callable
from functools import partial

from cabinet import log
from cabinet.hardware.audio.speaker import Audio
from cabinet.hardware.display.base import Display
from cabinet.hardware.pacing import CHORE_TICKS, Pacer
from cabinet.hardware.panel import keyboard
from cabinet.hardware.panel.controls import ScanMode
from cabinet.hardware.watchdog import Watchdog
from cabinet.kiosk import heap
from cabinet.kiosk.backend import Backend
from cabinet.kiosk.director import Director, load_other_scenes
from cabinet.kiosk.display import DisplayManager
from cabinet.language import _
from cabinet.screens.attract import Title
from cabinet.screens.message import MessageScreen
from cabinet.screens.scene import SECOND, Context, Scene
from cabinet.settings.sections import SoundSettings
from cabinet.view import side_art
from cabinet.view.stage import Stage

_FREE_MEMORY_SECONDS = 60
_WAIT_LINES = (_("CHECKING THE RECORDS"), _("DO NOT INSERT COINS"))


def _random_seed() -> int:
    return int.from_bytes(os.urandom(4))


class Kiosk:
    def __init__(
        self,
        backend: Backend,
        stopping: threading.Event,
        clock: Callable[[], float] = time.monotonic,
        new_seed: Callable[[], int] = _random_seed,
    ) -> None:
        self._backend, self._stopping, self._new_seed = backend, stopping, new_seed
        self._watchdog, self._clock = Watchdog(), clock
        self._free_memory_at = clock() + _FREE_MEMORY_SECONDS
        self._sound: SoundSettings | None = None
        self._logged_scene = ""
        self._has_shown_game = False
        self.audio = Audio()
        self.video = DisplayManager(clock)
        self._stage: Stage | None = None  # Both of these wait for the first display.
        self.director: Director | None = None
        self._wait_screen: MessageScreen | None = None
        self._frames_waited = self._ticks_since_chores = 0

    def run(self) -> None:
        self.frame(0)
        load_other_scenes()
        # What start-up made lives for good, and a collection that walked it would drop a frame.
        gc.freeze()
        gc.enable()
        while not self._stopping.is_set():
            self._run_on(self.video.display)

    def _run_on(self, display: Display | None) -> None:
        """Until another display takes its place, whose refresh has to be learnt afresh."""
        pacer, health = Pacer(), self._backend.health
        while self.video.display is display and not self._stopping.is_set():
            self.frame(pacer.wait())
            shown = pacer.shown(display.swap if display else None)
            health.frame_times.shown.append(shown)
            if self.director and self.director.scene.in_play:
                health.game_frame_times.shown.append(shown)

    def frame(self, ticks: int = 1) -> None:
        began = time.perf_counter()
        if self.advance(ticks) and self.director:
            scene = self.director.scene
            self.director.draw()
            health, took = self._backend.health, time.perf_counter() - began
            health.frame_times.seconds.append(took)
            if scene.in_play:
                health.game_frame_times.seconds.append(took)
            self._show(scene)
            if scene.idle and scene.age >= SECOND:
                self._free_memory()
        elif self.video.display and self._stage:
            self._show_wait(self._stage)

    def advance(self, ticks: int) -> bool:
        """All of a frame but its picture. False while it waits for a display or the records."""
        backend = self._backend
        backend.health.display_problem = self.video.problem
        backend.health.tick()
        self._ticks_since_chores += ticks
        if not (ticks and self._chores_can_wait()) and self._do_chores():
            ticks = 0  # Whatever scene is up gets its first frame.
        if not (self.video.display and self.director):
            problem = self.video.problem
            awaited = "the records" if self.video.display else f"a display: {problem}"
            self._watchdog.status(f"Waiting for {awaited}")
            backend.panel.lamps.show(False, False, False)
            backend.cashier.tick(backend.first_boot.vet(backend.panel.poll()))
            backend.cashier.tend_acceptor()
            return False
        if backend.panel.in_window or not self._ticks_since_chores:
            keyboard.pump_events(backend.panel, self._stopping.set)
        for behind in reversed(range(ticks)):
            quick = self.director.scene.quick_buttons
            self.director.tick(backend.panel.poll(quick_buttons=quick, ticks_behind=behind))
        self.audio.update()
        if backend.restart_wanted.is_set():
            self._stopping.set()  # systemd starts it again.
        return True

    def close(self) -> None:
        self._watchdog.stopping()
        self._backend.cashier.tend_acceptor(in_service=True)
        if self.director:
            self.director.save()
        self.audio.close()
        self.video.close()

    def _chores_can_wait(self) -> bool:
        return bool(
            self._ticks_since_chores < CHORE_TICKS
            and self.director
            and self.director.scene.in_play
            and self.video.display
            and not self._backend.store.changes
        )

    def _do_chores(self) -> bool:
        """Tend the watchdog, the link, the settings and the display. True if that is a new one."""
        backend, self._ticks_since_chores = self._backend, 0
        if not backend.records.is_hung:
            self._watchdog.feed()
        backend.link.beat(backend.health.faults, backend.health.input_faults)
        backend.apply_settings(self.director.scan_mode if self.director else ScanMode.ASSIGNED)
        # The menu's sound test plays at the volume that it shows, whatever the hour.
        in_menu = self.director and self.director.in_menu
        settings = backend.settings if in_menu else backend.hours.in_force()
        if settings.sound != self._sound:
            self._sound = settings.sound
            self.audio.configure(settings.sound)
        is_new = self.video.tend(settings.display)
        if display := self.video.display:
            if is_new:
                self._use(display)
            if not self.director and not backend.records.opening:
                self._begin(display)
                is_new = True
            assert self._stage
            self._stage.calm, self._stage.screen = settings.display.reduce_flashing, display.shape
        return is_new

    def _free_memory(self) -> None:
        """After a picture is shown, so that the pacer need not allow for it."""
        if self._clock() >= self._free_memory_at and self._stage and not self._stage.has_painted:
            self._free_memory_at = self._clock() + _FREE_MEMORY_SECONDS
            heap.give_back()

    def _use(self, display: Display) -> None:
        backend = self._backend
        self._stage = self._stage or Stage(display.canvas)
        self._stage.wide_canvas = display.canvas
        display.side_art = partial(side_art.paint, self._stage.art)
        backend.panel.in_window = display.kind == "window"
        backend.health.display_kind = display.kind
        if self.director:
            self._begin(display)

    def _begin(self, display: Display) -> None:
        """Start the flow on this display, or carry it on."""
        backend = self._backend
        assert self._stage
        if self.director and self.director.scene.in_play:
            self.director.scene.after_pause()  # The player could not see, and needs a countdown.
        if self.director is None:
            context = Context(
                backend.hours,
                backend.records,
                backend.cashier,
                self._stage,
                self.audio,
                self._new_seed,
                backend.link,
                backend.store.state_folder,
            )
            self.director = Director(context, backend)
        self.director.key_help = keyboard.KEY_HELP if backend.panel.on_desktop else ""
        self._watchdog.status(f"Running on {display.kind}")

    def _show_wait(self, stage: Stage) -> None:
        """A large backup takes minutes to restore, and a dark cabinet would be switched off."""
        assert self.video.display
        keyboard.pump_events(self._backend.panel, self._stopping.set)
        self._wait_screen = self._wait_screen or MessageScreen(stage, _("ONE MOMENT"), _WAIT_LINES)
        self._frames_waited += 1
        self._wait_screen.draw(self._frames_waited)
        self.video.show(stage.picture)

    def _show(self, scene: Scene) -> None:
        shown = self._stage and self.video.show(self._stage.picture, self._stage.changed)
        if shown and scene.name != self._logged_scene:
            self._logged_scene = scene.name
            log.event("scene", name=scene.name)
            self._watchdog.ready()
            # With a credit in or a game to resume, attract may be a long time coming.
            self._has_shown_game |= scene.idle or scene.in_play or isinstance(scene, Title)
        if not self._ticks_since_chores:
            works = self._has_shown_game and not (self.director and self.director.has_failed)
            self._watchdog.set_healthy(works and self._backend.records.state.storable)
