"""Write the effects, voices and music. Name some to write only those. Needs sox, for the music."""

import shutil
import subprocess
import sys
import wave
from array import array
from itertools import chain
from pathlib import Path

from assets.make.sound.arrange import perform
from assets.make.sound.effects import make_effects
from assets.make.sound.synth import RATE, Wave
from assets.make.sound.tunes import LATER_TUNES, TUNES
from assets.make.sound.voices import THROATS, record
from cabinet.hardware.audio.speaker import TUNES_THAT_HURRY, effect_file, tune_file, voice_file

ASSETS = Path(__file__).parent.parent
MUSIC_QUALITY, LATER_MUSIC_QUALITY = 1, 0


def write_wav(path: Path, sound: Wave) -> None:
    path.parent.mkdir(exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, len(sound), "NONE", ""))
        file.writeframes(array("h", (round(32767 * sample) for sample in sound)))
    print(f"{path.relative_to(ASSETS)}: {len(sound) / RATE:.2f} s")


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
    effects = make_effects()
    for name in sys.argv[1:] or [*effects, *THROATS, *TUNES]:
        if name in effects:
            write_wav(effect_file(ASSETS, name), effects[name])
        elif name in THROATS:
            write_wav(voice_file(ASSETS, name), record(THROATS[name]))
        else:
            quality = LATER_MUSIC_QUALITY if name in LATER_TUNES else MUSIC_QUALITY
            for hurry in (False, True)[: 1 + (name in TUNES_THAT_HURRY)]:
                write_ogg(tune_file(ASSETS, name, hurry), quality, *perform(TUNES[name], hurry))


if __name__ == "__main__":
    main()
