"""The thread that owns the sound device, and brings it into line with what the cabinet wants."""

import contextlib
import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cabinet import log
from cabinet.errors import CabinetError
from cabinet.hardware.audio.cards import Card, CardWatch
from cabinet.hardware.audio.names import EFFECTS, effect_file, tune_file
from cabinet.worker import Worker

if TYPE_CHECKING:
    from cabinet.hardware.audio.mixer import Mixer

CHECK_SECONDS = 1.0
# Failed attempts grow further apart, because ALSA writes to the journal at each one.
LONGEST_RETRY_SECONDS = 30.0
# An effect that is this late would no longer match the picture. A coin's is better late.
STALE_SECONDS = 0.5
STALE_COIN_SECONDS = 5.0
# Loudness is heard as amplitude to the power 0.6, so this makes each step sound the same size.
VOLUME_CURVE = 1 / 0.6
CLOSE_SECONDS = 2.0

_SPEAKERS = {None: (255, 255), 0: (255, 120), 1: (120, 255)}
# Each effect has its own channel on each side, so none is ever dropped for want of one.
_CHANNELS = [(name, side) for name in EFFECTS for side in _SPEAKERS]

# SDL has one mixer a process, and a worker that `close` gave up on may still be closing it.
_THE_MIXER = threading.Lock()


class Wanted(NamedTuple):
    device: str = ""
    volume: int = 0
    tune: str | None = None
    hurry: bool = False


class AudioWorker:
    """The public methods and attributes are for the frame loop; only `close` waits."""

    def __init__(self, folder: Path) -> None:
        self.devices: list[str] = []
        self.output = ""  # The one that is playing.
        self.device_problem = ""
        self.file_problem = ""
        self._folder = folder
        self._wanted = Wanted()
        self._requests: dict[tuple[str, int | None], float] = {}
        self._coming: set[tuple[str, bool]] = set()
        self._worker = Worker("audio", self._run)
        self._mixer: Mixer | None = None
        self._applied = Wanted()
        self._watch = CardWatch()
        self._cards_tried: list[Card] = []
        self._check_at = self._retry_at = 0.0
        self._retry_seconds = CHECK_SECONDS

    def start(self) -> None:
        self._worker.start()

    def want(self, wanted: Wanted) -> None:
        if wanted != self._wanted:
            self._wanted = wanted
            self._worker.wake()

    def play(self, name: str, side: int | None) -> None:
        self._requests[name, side] = time.monotonic()
        self._worker.wake()

    def prepare(self, tune: str, hurry: bool) -> None:
        self._coming.add((tune, hurry))
        self._worker.wake()

    def close(self) -> None:
        self._worker.stop(CLOSE_SECONDS)  # A hung device must not hold up a shutdown.

    def _run(self) -> None:
        with _THE_MIXER:
            self._serve_until_stopped()

    def _serve_until_stopped(self) -> None:
        while not self._worker.stopping:
            try:
                self._serve(self._wanted)
            except Exception as error:
                if not isinstance(error, CabinetError):
                    log.exception("audio", error)
                self._close_mixer()
                self.devices, self.output = [], ""
                self._report_device(f"No sound: {error}")
                self._put_off_retry()
                self._check_at = time.monotonic() + CHECK_SECONDS
            self._worker.pause(max(0.0, self._check_at - time.monotonic()))
        self._close_mixer()

    def _serve(self, wanted: Wanted) -> None:
        if wanted.device != self._applied.device:
            self._close_mixer()
            self._applied = Wanted(wanted.device)
            self._check_at = self._retry_at = 0.0
        if time.monotonic() >= self._check_at:
            self._check_output(wanted.device)
            self._check_at = time.monotonic() + CHECK_SECONDS
        if self._mixer is not None:
            self._apply(self._mixer, wanted)

    def _check_output(self, device: str) -> None:
        mixer = self._mixer
        if mixer is None:
            if time.monotonic() >= self._retry_at or self._watch.cards() != self._cards_tried:
                self._open(device)
            return
        if mixer.uses_cards and self._watch.cards() != self._cards_tried:  # One came or went.
            self._reopen(device)
            return
        if not mixer.is_connected():
            raise CabinetError("the sound output was disconnected")
        self.devices = mixer.devices()
        if not mixer.is_standing_in:
            self._retry_seconds = CHECK_SECONDS
        elif time.monotonic() >= self._retry_at:
            # It plays on until the right one is known to work.
            self._put_off_retry()
            if mixer.can_open_first_choice():
                self._reopen(device)

    def _reopen(self, device: str) -> None:
        self._close_mixer()
        self._open(device)

    def _put_off_retry(self) -> None:
        self._retry_at = time.monotonic() + self._retry_seconds
        self._retry_seconds = min(2 * self._retry_seconds, LONGEST_RETRY_SECONDS)

    def _open(self, device: str) -> None:
        from cabinet.hardware.audio.mixer import Mixer

        if (cards := self._watch.cards()) != self._cards_tried:
            # udev may not have let us in to a new card yet, so a failure is soon tried again.
            self._cards_tried, self._retry_at, self._retry_seconds = cards, 0.0, CHECK_SECONDS
        self._mixer = mixer = Mixer(device, len(_CHANNELS))
        mixer.set_volume(0.0)
        self._applied = Wanted(device)
        for name in EFFECTS:
            if self._worker.stopping:
                break
            path = effect_file(self._folder, name)
            try:
                mixer.load_effect(name, path)
            except CabinetError as error:
                self._report_file(path, error)
        self.devices = mixer.devices()
        if mixer.route.name != self.output:
            self.output = mixer.route.name
            log.event("speaker", output=self.output)
        missing = device and mixer.device != device
        self._report_device(f'Sound output "{device}" is not available' if missing else "")

    def _apply(self, mixer: "Mixer", wanted: Wanted) -> None:
        applied, self._applied = self._applied, wanted
        if wanted.volume != applied.volume:
            mixer.set_volume((wanted.volume / 10) ** VOLUME_CURVE)
        while self._requests:
            (name, side), asked_at = self._requests.popitem()
            patience = STALE_COIN_SECONDS if name == "coin" else STALE_SECONDS
            if time.monotonic() - asked_at < patience:
                mixer.play_effect(name, _CHANNELS.index((name, side)), *_SPEAKERS[side])
        while self._coming:
            with contextlib.suppress(CabinetError):  # It is reported when it is to be heard.
                mixer.open_tune(tune_file(self._folder, *self._coming.pop()))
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
        if problem != self.device_problem:
            log.event("sound", problem=problem or "none")
        self.device_problem = problem

    def _report_file(self, path: Path, error: CabinetError) -> None:
        problem = f"Sound file {path.name} cannot be played: {error}"
        if problem != self.file_problem:
            log.event("sound", problem=problem)
        self.file_problem = problem
