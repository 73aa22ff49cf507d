"""Effects and music, as the frame loop sees them. No call here waits for the disk or device."""

from pathlib import Path

from cabinet.hardware.audio.feeder import AudioWorker, Wanted
from cabinet.hardware.audio.names import ASSETS, CLEARS, EFFECTS, TUNES, TUNES_THAT_HURRY
from cabinet.settings.sections.outputs import SoundSettings

__all__ = ["CLEARS", "EFFECTS", "TUNES", "TUNES_THAT_HURRY", "Audio"]

# A stack that bobs about the danger line must not switch the tune back and forth.
HURRY_HOLD_FRAMES = 240
# By the second update the first frame has been shown, wherever in a frame the call comes.
_OPEN_AT_FRAME = 2


class Audio:
    def __init__(self, folder: Path = ASSETS) -> None:
        self.muted = False
        self._settings = SoundSettings()
        self._worker = AudioWorker(folder)
        self._frame = 0
        self._tune: str | None = None
        self._hurry_until = 0
        self._asked: object = None

    @property
    def problem(self) -> str:
        """Why something cannot be heard, or ""."""
        return self._worker.device_problem or self._worker.file_problem

    @property
    def output(self) -> str:
        """The name of the one that is playing, or ""."""
        return self._worker.output

    def devices(self) -> list[str]:
        """The outputs that `sound.device` can name; empty until one is open."""
        return list(self._worker.devices)

    def configure(self, settings: SoundSettings) -> None:
        self._settings = settings
        self._publish()

    def play(self, name: str, side: int | None = None, always: bool = False) -> None:
        """Sound an effect, towards one player's speaker if given. `always` overrides `muted`."""
        if name not in EFFECTS:
            raise ValueError(f"no effect is called {name!r}")
        if always or not self.muted:
            self._worker.play(name, side)

    def music(self, name: str | None, hurry: bool = False) -> None:
        """Say which tune should be looping. It takes effect at the next `update`."""
        if name != self._tune:
            if name is not None and name not in TUNES:
                raise ValueError(f"no tune is called {name!r}")
            self._tune, self._hurry_until = name, 0
        if hurry and name in TUNES_THAT_HURRY:
            self._hurry_until = self._frame + HURRY_HOLD_FRAMES

    def prepare(self, name: str, hurry: bool) -> None:
        """Have a tune opened now, so that it need not be in the busy frame that starts it."""
        if not self.muted:
            self._worker.prepare(name, hurry)

    def update(self) -> None:
        """Call once a frame."""
        self._frame += 1
        if (asked := (self.muted, self._tune, self._frame < self._hurry_until)) != self._asked:
            self._asked = asked
            self._publish()
        if self._frame == _OPEN_AT_FRAME:
            self._worker.start()

    def close(self) -> None:
        self._worker.close()

    def _publish(self) -> None:
        settings = self._settings
        tune = None if self.muted or not settings.volume else self._tune
        hurry = tune is not None and self._frame < self._hurry_until
        self._worker.want(Wanted(settings.device, settings.volume, tune, hurry))
