"""Write assets/sounds and assets/music: `python -m assets.make.sounds`. Needs sox, for Ogg."""

import shutil
import subprocess
import sys
from array import array
from itertools import chain
from pathlib import Path

from assets.make.sound.arrange import perform
from assets.make.sound.effects import make_effects
from assets.make.sound.synth import RATE, Wave
from assets.make.sound.tunes import HURRIED, TUNES

ASSETS = Path(__file__).parent.parent
EFFECT_QUALITY = 5
MUSIC_QUALITY = 1


def write_ogg(path: Path, quality: int, *channels: Wave) -> None:
    path.parent.mkdir(exist_ok=True)
    samples = array("f", chain.from_iterable(zip(*channels, strict=True)))
    source = ["-t", "f32", "-r", str(RATE), "-c", str(len(channels)), "-"]
    # -R fixes the stream's serial number, so the same sound always gives the same bytes.
    command = ["sox", "-R", *source, "-C", str(quality), "--comment", "", str(path)]
    subprocess.run(command, input=samples.tobytes(), check=True)
    print(f"{path.relative_to(ASSETS)}: {len(channels[0]) / RATE:.2f} s")


def main() -> None:
    if shutil.which("sox") is None:
        sys.exit("Making the sounds needs sox: sudo apt install sox")
    for name, wave in make_effects().items():
        write_ogg(ASSETS / "sounds" / f"{name}.ogg", EFFECT_QUALITY, wave)
    for name, tune in TUNES.items():
        write_ogg(ASSETS / "music" / f"{name}.ogg", MUSIC_QUALITY, *perform(tune))
    for name in HURRIED:
        hurried = perform(TUNES[name], hurry=True)
        write_ogg(ASSETS / "music" / f"{name}_hurry.ogg", MUSIC_QUALITY, *hurried)


if __name__ == "__main__":
    main()
