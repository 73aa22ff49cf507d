"""Effects and music. The frame loop asks `Audio`, and a worker waits for the disk and device."""

import contextlib
import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import assets
from cabinet import log
from cabinet.errors import CabinetError
from cabinet.hardware.audio.outputs import DeviceCache, SoundDevice
from cabinet.language import _
from cabinet.settings.sections import SoundSettings
from cabinet.worker import Worker
from engine.games import GAMES

if TYPE_CHECKING:
    from cabinet.hardware.audio.mixer import Mixer

ASSETS = Path(assets.__file__).parent

# One for each step of a chain, each higher than the last.
CLEARS = tuple(f"clear{step}" for step in range(1, 8))
EFFECTS = (
    *("coin", "credit", "menu", "confirm", "back", "deny", "start", "count", "rank", "win", "loss"),
    *("ready", "go", "move", "turn", "land", *CLEARS, "blast"),
    *("garbage", "danger", "throw", "collide", "level_up", "fanfare", "all_clear"),
)
TUNE_SUFFIXES = ("", "2", "3", "4")  # After a game's name.
TUNES_THAT_HURRY = tuple(game + suffix for game in GAMES for suffix in TUNE_SUFFIXES)
TUNES = ("title", *TUNES_THAT_HURRY, "ending")
CALLS = 12  # In a character's voice: one for each step of a chain.


CHECK_SECONDS = 1.0
# Failed attempts grow further apart, because ALSA writes to the journal at each one.
LONGEST_RETRY_SECONDS = 30.0
# An effect that is this late would no longer match the picture. A coin's is better late.
STALE_SECONDS = 0.5
STALE_COIN_SECONDS = 5.0
# Loudness is heard as amplitude to the power 0.6, so this makes each step sound the same size.
VOLUME_CURVE = 1 / 0.6
CLOSE_SECONDS = 2.0
# A stack that bobs about the danger line must not switch the tune back and forth.
HURRY_HOLD_FRAMES = 240
# By the second update the first frame has been shown, wherever in a frame the call comes.
_OPEN_AT_FRAME = 2
# A tune changes with the scene, whose first frames have enough to do without opening it.
TUNE_DELAY_FRAMES = 4

_SPEAKERS = {None: (255, 255), 0: (255, 120), 1: (120, 255)}
# Each effect has its own channel on each side, so none is ever dropped for want of one.
_CHANNELS = [(name, side) for name in EFFECTS for side in _SPEAKERS]

# SDL has one mixer a process, and a worker that `close` gave up on may still be closing it.
_MIXER_LOCK = threading.Lock()


def effect_file(folder: Path, name: str) -> Path:
    """Effects and voices are not compressed: decoding would hold up the sounds behind them."""
    return folder / "sounds" / f"{name}.wav"


def voice_file(folder: Path, name: str) -> Path:
    return folder / "voices" / f"{name}.wav"


def tune_file(folder: Path, name: str, hurry: bool) -> Path:
    return folder / "music" / (f"{name}_hurry.ogg" if hurry else f"{name}.ogg")


class Playback(NamedTuple):
    device: str = ""
    volume: int = 0
    tune: str | None = None
    hurry: bool = False


class Audio:
    """The public methods are for the frame loop. Of them, only `close` waits."""

    def __init__(self, folder: Path = ASSETS) -> None:
        self.muted = False
        self.output = ""  # The name of the one that is playing.
        self._folder = folder
        self._settings = SoundSettings()
        self._frame = self._hurry_until = self._tune_from = 0
        self._tune: str | None = None
        self._worker = Worker("audio", self._run)
        # Left by the frame loop for the worker.
        self._wanted = Playback()
        self._requests: dict[tuple[str, int | None], float] = {}
        self._calls: dict[int, tuple[str, int, int | None, float]] = {}  # By side.
        self._tunes_to_open: set[tuple[str, bool]] = set()
        # Written only by the worker.
        self._names: list[str] = []
        self._device_problem = self._file_problem = ""
        self._mixer: Mixer | None = None
        self._applied = Playback()
        self._cache = DeviceCache()
        self._devices_tried: list[SoundDevice] = []
        self._check_at = self._retry_at = 0.0
        self._retry_seconds = CHECK_SECONDS

    @property
    def problem(self) -> str:
        """Why something cannot be heard, or ""."""
        return self._device_problem or self._file_problem

    def devices(self) -> list[str]:
        """The outputs that `sound.device` can name; empty until one is open."""
        return list(self._names)

    def configure(self, settings: SoundSettings) -> None:
        self._settings = settings
        self._publish()

    def play(self, name: str, side: int | None = None, always: bool = False) -> None:
        """Sound an effect, towards one player's speaker if given. `always` overrides `muted`."""
        if name not in EFFECTS:
            raise ValueError(f"no effect is called {name!r}")
        if always or not self.muted:
            self._requests[name, side] = time.monotonic()
            self._worker.wake()

    def call(self, side: int, voice: str, step: int, *, panned: bool = True) -> None:
        """Have a side's character call a step of a chain. Step 0 only loads the voice."""
        if not self.muted:
            self._calls[side] = voice, min(step, CALLS), side if panned else None, time.monotonic()
            self._worker.wake()

    def music(self, name: str | None, hurry: bool = False) -> None:
        """Say which tune should be looping. It takes effect within a few frames."""
        if name != self._tune:
            if name is not None and name not in TUNES:
                raise ValueError(f"no tune is called {name!r}")
            self._tune, self._hurry_until = name, 0
            self._tune_from = self._frame + TUNE_DELAY_FRAMES
        if hurry and name in TUNES_THAT_HURRY:
            self._hurry_until = self._frame + HURRY_HOLD_FRAMES

    def prepare(self, name: str, hurry: bool) -> None:
        """Have a tune opened now, so that it need not be in the busy frame that starts it."""
        if not self.muted:
            self._tunes_to_open.add((name, hurry))
            self._worker.wake()

    def update(self) -> None:
        """Call once a frame."""
        self._frame += 1
        self._publish()
        if self._frame == _OPEN_AT_FRAME:
            self._worker.start()

    def close(self) -> None:
        self._worker.stop(CLOSE_SECONDS)  # A hung device must not hold up a shutdown.

    def _publish(self) -> None:
        settings = self._settings
        tune = None if self.muted or not settings.volume else self._tune
        hurry = tune is not None and self._frame < self._hurry_until
        if tune and self._frame < self._tune_from:
            if self._frame == self._tune_from - TUNE_DELAY_FRAMES // 2:
                self.prepare(tune, hurry)
            tune, hurry = self._wanted.tune, self._wanted.hurry
        if (wanted := (settings.device, settings.volume, tune, hurry)) != self._wanted:
            self._wanted = Playback(*wanted)
            self._worker.wake()

    def _run(self) -> None:
        """This, and all that follows, runs on the worker's thread."""
        with _MIXER_LOCK:
            self._serve_until_stopped()

    def _serve_until_stopped(self) -> None:
        while not self._worker.stopping:
            try:
                self._serve(self._wanted)
            except Exception as error:
                if not isinstance(error, CabinetError):
                    log.exception("audio", error)
                self._close_mixer()
                self._names, self.output = [], ""
                self._report_device(_("No sound: {cause}", cause=str(error)))
                self._delay_retry()
                self._check_at = time.monotonic() + CHECK_SECONDS
            self._worker.pause(max(0.0, self._check_at - time.monotonic()))
        self._close_mixer()

    def _serve(self, wanted: Playback) -> None:
        if wanted.device != self._applied.device:
            self._close_mixer()
            self._applied = Playback(wanted.device)
            self._check_at = self._retry_at = 0.0
        if time.monotonic() >= self._check_at:
            self._check_output(wanted.device)
            self._check_at = time.monotonic() + CHECK_SECONDS
        if self._mixer is not None:
            self._apply(self._mixer, wanted)

    def _check_output(self, device: str) -> None:
        mixer = self._mixer
        if mixer is None:
            if time.monotonic() >= self._retry_at or self._cache.devices() != self._devices_tried:
                self._open(device)
            return
        if mixer.uses_alsa and self._cache.devices() != self._devices_tried:  # One came or went.
            self._open(device)
            return
        if not mixer.is_connected():
            raise CabinetError("the sound output was disconnected")
        self._names = mixer.devices()
        if not mixer.is_fallback:
            self._retry_seconds = CHECK_SECONDS
        elif time.monotonic() >= self._retry_at:
            # The fallback keeps playing until the first choice is known to work.
            self._delay_retry()
            if mixer.can_open_first_choice():
                self._open(device)

    def _delay_retry(self) -> None:
        self._retry_at = time.monotonic() + self._retry_seconds
        self._retry_seconds = min(2 * self._retry_seconds, LONGEST_RETRY_SECONDS)

    def _open(self, device: str) -> None:
        from cabinet.hardware.audio.mixer import Mixer

        self._close_mixer()
        if (devices := self._cache.devices()) != self._devices_tried:
            # udev may not have let us in to a new device yet, so a failure is soon tried again.
            self._devices_tried, self._retry_at, self._retry_seconds = devices, 0.0, CHECK_SECONDS
        self._mixer = mixer = Mixer(device, len(_CHANNELS) + 2)  # And one for each side's voice.
        mixer.set_volume(0.0)
        self._applied = Playback(device)
        for name in EFFECTS:
            if self._worker.stopping:
                break
            path = effect_file(self._folder, name)
            try:
                mixer.load_effect(name, path)
            except CabinetError as error:
                self._report_file(path, error)
        self._names = mixer.devices()
        if mixer.output.name != self.output:
            self.output = mixer.output.name
            log.event("speaker", output=self.output)
        missing = _('Sound output "{name}" is not available', name=device)
        self._report_device(missing if mixer.device != device else "")

    def _apply(self, mixer: "Mixer", wanted: Playback) -> None:
        applied, self._applied = self._applied, wanted
        if wanted.volume != applied.volume:
            mixer.set_volume((wanted.volume / 10) ** VOLUME_CURVE)
        while self._requests and wanted is self._wanted:  # Else a new volume comes first.
            (name, side), asked_at = self._requests.popitem()
            patience = STALE_COIN_SECONDS if name == "coin" else STALE_SECONDS
            if time.monotonic() - asked_at < patience:
                mixer.play_effect(name, _CHANNELS.index((name, side)), *_SPEAKERS[side])
        while self._calls:
            side, (voice, step, speaker, asked_at) = self._calls.popitem()
            try:
                mixer.load_voice(side, path := voice_file(self._folder, voice), CALLS)
            except CabinetError as error:
                self._report_file(path, error)
            if step and time.monotonic() - asked_at < STALE_SECONDS:
                mixer.play_effect((side, step), len(_CHANNELS) + side, *_SPEAKERS[speaker])
        while self._tunes_to_open:
            with contextlib.suppress(CabinetError):  # It is reported when it is to be heard.
                mixer.open_tune(tune_file(self._folder, *self._tunes_to_open.pop()))
        if (wanted.tune, wanted.hurry) == (applied.tune, applied.hurry):
            return
        if wanted.tune is None:
            mixer.fade_tune()
            return
        path = tune_file(self._folder, wanted.tune, wanted.hurry)
        try:
            mixer.play_tune(path, keep_place=wanted.tune == applied.tune)
        except CabinetError as error:
            self._report_file(path, error)

    def _close_mixer(self) -> None:
        mixer, self._mixer = self._mixer, None
        if mixer is not None:
            mixer.close()

    def _report_device(self, problem: str) -> None:
        if problem != self._device_problem:
            log.event("sound", problem=problem or "none")
        self._device_problem = problem

    def _report_file(self, path: Path, error: CabinetError) -> None:
        problem = _("Sound file {name} cannot be played: {cause}", name=path.name, cause=str(error))
        if problem != self._file_problem:
            log.event("sound", problem=problem)
        self._file_problem = problem
