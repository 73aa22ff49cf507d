import contextlib
import os
import shutil
import threading
import wave
from array import array
from pathlib import Path

import pytest

from cabinet.hardware.audio import mixer
from cabinet.hardware.audio.mixer import RATE
from cabinet.hardware.audio.speaker import (
    ASSETS,
    CALLS,
    EFFECTS,
    HURRY_HOLD_FRAMES,
    TUNE_DELAY_FRAMES,
    Audio,
    effect_file,
    tune_file,
    voice_file,
)
from cabinet.settings.sections import SoundSettings
from tests.sound.speaker import Speaker, decode, loudness, wait_for

FULL = SoundSettings(volume=10)


@pytest.fixture
def speaker(tmp_path, monkeypatch):
    speaker = Speaker(tmp_path / "card" / "output")
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(speaker.path))
    monkeypatch.setenv("SDL_DISKAUDIODELAY", "0")
    monkeypatch.setattr("cabinet.hardware.audio.speaker.CHECK_SECONDS", 0.02)
    # A busy test machine must not turn an effect stale.
    monkeypatch.setattr("cabinet.hardware.audio.speaker.STALE_SECONDS", 60)
    monkeypatch.setattr("cabinet.hardware.audio.speaker.STALE_COIN_SECONDS", 60)
    return speaker


@pytest.fixture
def folder(tmp_path):
    """The real effects, and a tune that is all above zero when calm and all below when hurried."""
    shutil.copytree(ASSETS / "sounds", tmp_path / "sounds")
    (tmp_path / "music").mkdir()
    write_level(tune_file(tmp_path, "stars", False), 100)
    write_level(tune_file(tmp_path, "stars", True), -100)
    return tmp_path


def write_level(path, level):
    with wave.open(str(path), "wb") as file:
        file.setparams((2, 2, RATE, 0, "NONE", ""))
        file.writeframes(array("h", [level]) * (2 * RATE))


@pytest.fixture
def switch_on(speaker):
    started = []

    def switch_on(settings=FULL, folder=ASSETS, plugged_in=True):
        if plugged_in:
            speaker.plug_in()
        audio = Audio(folder)
        started.append(audio)
        audio.configure(settings)
        audio.update()
        audio.update()
        if plugged_in:
            wait_for(audio.devices)
        return audio

    yield switch_on
    speaker.unplug()
    for audio in started:
        audio.close()
    wait_for(lambda: all(thread.name != "audio" for thread in threading.enumerate()))


def frames(audio, count, tune, hurry=False):
    for _ in range(count):
        audio.music(tune, hurry)
        audio.update()


def test_at_full_volume_an_effect_comes_out_as_recorded(switch_on, speaker):
    recorded = decode(effect_file(ASSETS, "coin"))
    audio = switch_on()
    audio.play("coin")
    assert speaker.hear_from_first_sound(0.3)[4000:].tobytes() in recorded.tobytes()
    assert audio.problem == ""


def test_each_volume_step_is_louder_and_half_way_is_ten_decibels_down(switch_on, speaker):
    audio = switch_on()
    levels = {}
    for volume in range(1, 11):
        audio.configure(SoundSettings(volume=volume))
        audio.play("confirm")
        levels[volume] = loudness(speaker.hear_from_first_sound(0.2))
        speaker.wait_for_silence()
    assert all(levels[volume + 1] > 1.1 * levels[volume] for volume in range(1, 10))
    assert levels[5] / levels[10] == pytest.approx(0.316, abs=0.02)


def test_volume_zero_is_silent_even_for_a_coin(switch_on, speaker):
    audio = switch_on(SoundSettings(volume=0))
    frames(audio, TUNE_DELAY_FRAMES, "title")
    audio.play("coin", always=True)
    assert not any(speaker.hear(5))


def test_muting_silences_music_and_effects_but_not_a_coin(switch_on, speaker):
    audio = switch_on()
    frames(audio, TUNE_DELAY_FRAMES, "title")
    assert loudness(speaker.hear_from_first_sound(1)) > 0.05
    audio.muted = True
    frames(audio, TUNE_DELAY_FRAMES, "title")
    speaker.wait_for_silence()
    audio.play("land")
    assert not any(speaker.hear(3))
    audio.play("coin", always=True)
    assert loudness(speaker.hear_from_first_sound(0.2)) > 0.05
    speaker.wait_for_silence()
    audio.muted = False
    frames(audio, TUNE_DELAY_FRAMES, "title")
    assert loudness(speaker.hear_from_first_sound(1)) > 0.05


@pytest.mark.parametrize("side", [0, 1])
def test_an_effect_leans_to_its_players_side(switch_on, speaker, side):
    switch_on().play("land", side)
    heard = speaker.hear_from_first_sound(0.1)
    assert loudness(heard[side::2]) > 2 * loudness(heard[1 - side :: 2]) > 0


def test_a_call_is_its_own_part_of_the_voice_that_was_last_asked_for(switch_on, speaker):
    voices = {name: decode(voice_file(ASSETS, name)) for name in ("player0", "rival3")}
    audio = switch_on()
    for name, step in ("player0", 3), ("rival3", 19):
        size = len(voices[name]) // CALLS
        audio.call(0, name, step, panned=False)
        heard = speaker.hear_from_first_sound(0.2).tobytes()
        assert heard in voices[name][(min(step, CALLS) - 1) * size :][:size].tobytes()
        speaker.wait_for_silence()


def test_a_coin_sounds_while_every_other_effect_is_playing(switch_on, speaker, folder):
    others = [name for name in EFFECTS if name != "coin"]
    for name in others:
        write_level(effect_file(folder, name), 0)
    audio = switch_on(folder=folder)
    for name in others:
        for side in (None, 0, 1):
            audio.play(name, side)
    audio.play("coin")
    assert loudness(speaker.hear_from_first_sound(0.2)) > 0.05


def test_the_hurried_tune_carries_on_from_the_same_place(switch_on, speaker):
    hurried = decode(tune_file(ASSETS, "hex", True)).tobytes()
    audio = switch_on()
    frames(audio, TUNE_DELAY_FRAMES, "hex")
    heard = speaker.hear_from_first_sound(10)
    frames(audio, TUNE_DELAY_FRAMES, "hex", hurry=True)
    wait_for(lambda: heard.extend(speaker.hear(0.01)) or heard[-200:].tobytes() in hurried)
    place = hurried.index(heard[-200:].tobytes()) / 4 / RATE
    # Ten seconds of the tune take eight when hurried.
    assert 8 <= place <= 0.8 * len(heard) / 2 / RATE + 0.05


def test_the_tune_calms_down_only_after_danger_has_stayed_away(switch_on, speaker, folder):
    audio = switch_on(folder=folder)
    frames(audio, TUNE_DELAY_FRAMES, "stars", hurry=True)
    assert speaker.hear_from_first_sound(0.1)[-1] < 0
    for _ in range(3):
        frames(audio, HURRY_HOLD_FRAMES - 10, "stars")
        assert max(speaker.hear(1)) < 0
        frames(audio, TUNE_DELAY_FRAMES, "stars", hurry=True)
    frames(audio, HURRY_HOLD_FRAMES, "stars")
    wait_for(lambda: speaker.hear(0.1)[-1] > 0)


def test_a_prepared_tune_is_silent_until_it_is_wanted_and_then_needs_no_opening(
    switch_on, speaker, folder
):
    audio = switch_on(folder=folder)
    for hurry in False, True:
        audio.prepare("stars", hurry)
    wait_for(lambda: open_tunes(folder / "music") == 2)
    assert not any(speaker.hear(0.5))
    shutil.rmtree(folder / "music")
    frames(audio, TUNE_DELAY_FRAMES, "stars")
    assert speaker.hear_from_first_sound(0.1)[-1] > 0
    frames(audio, TUNE_DELAY_FRAMES, "stars", hurry=True)
    wait_for(lambda: speaker.hear(0.1)[-1] < 0)


def test_tunes_that_have_been_played_do_not_stay_open(switch_on, speaker):
    audio = switch_on()
    for tune in "title", "stars", "hex", "ending":
        frames(audio, TUNE_DELAY_FRAMES, tune)
        wait_for(lambda name=tune: speaker.hear(0.1) and open_tunes(tune_file(ASSETS, name, False)))
    wait_for(lambda: open_tunes(ASSETS / "music") <= 2)  # The old one goes after the new is open.


def open_tunes(place):
    return sum(
        Path(os.path.realpath(link)).is_relative_to(place)
        for link in Path("/proc/self/fd").iterdir()
    )


def test_a_real_tune_loops_without_a_gap(switch_on, speaker):
    recorded = decode(tune_file(ASSETS, "ending", False))
    frames(switch_on(), TUNE_DELAY_FRAMES, "ending")
    heard = speaker.hear_from_first_sound(len(recorded) / 2 / RATE + 1)
    assert (recorded[-4000:] + recorded[:4000]).tobytes() in heard.tobytes()


@pytest.mark.parametrize("content", [None, b"", b"OggS" + bytes(500), b"RIFF" + bytes(500)])
def test_a_missing_or_damaged_file_silences_only_itself(switch_on, speaker, folder, content):
    for path in (effect_file(folder, "land"), tune_file(folder, "stars", False)):
        path.unlink()
        if content is not None:
            path.write_bytes(content)
    audio = switch_on(folder=folder)
    assert "land.wav" in audio.problem
    audio.play("land")
    frames(audio, TUNE_DELAY_FRAMES, "stars")
    wait_for(lambda: "stars.ogg" in audio.problem)
    assert not any(speaker.hear(1))
    audio.play("coin")
    assert loudness(speaker.hear_from_first_sound(0.2)) > 0.05


def test_a_device_that_arrives_late_is_used(switch_on, speaker):
    audio = switch_on(plugged_in=False)
    frames(audio, TUNE_DELAY_FRAMES, "title")
    assert wait_for(lambda: audio.problem).startswith("No sound: ")
    speaker.plug_in()
    wait_for(lambda: not audio.problem)
    assert loudness(speaker.hear_from_first_sound(1)) > 0.05


def test_an_unplugged_device_is_reported_and_used_again(switch_on, speaker):
    audio = switch_on()
    frames(audio, TUNE_DELAY_FRAMES, "title")
    speaker.unplug()
    assert "disconnected" in wait_for(lambda: audio.problem)
    speaker.plug_in()
    wait_for(lambda: not audio.problem)
    assert loudness(speaker.hear_from_first_sound(1)) > 0.05


def test_frames_go_on_while_a_device_hangs_in_opening(switch_on, speaker):
    speaker.path.parent.mkdir()
    os.mkfifo(speaker.path)  # Opening it blocks until there is a reader.
    audio = switch_on(plugged_in=False)
    countdown = iter(range(300, -1, -1))
    wait_for(lambda: frames(audio, TUNE_DELAY_FRAMES, "title") or next(countdown) == 0)
    assert audio.devices() == []
    speaker.plug_in()
    assert loudness(speaker.hear_from_first_sound(1)) > 0.05


def test_a_missing_output_falls_back_to_the_default_until_another_is_chosen(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    with contextlib.closing(Audio()) as audio:
        audio.configure(SoundSettings(device="USB Speaker"))
        frames(audio, TUNE_DELAY_FRAMES, "title")
        assert "USB Speaker" in wait_for(lambda: audio.problem)
        audio.configure(SoundSettings(device=audio.devices()[0]))
        wait_for(lambda: not audio.problem)


def test_the_default_stands_in_unbroken_until_the_chosen_output_works(monkeypatch):
    opened, tries, working = [], [], []

    class TwoOutputs(mixer.Mixer):
        def __init__(self, device, channels):
            super().__init__("", channels)
            self.device = device if working else ""
            opened.append(self.device)

        @property
        def is_fallback(self):
            return not self.device

        def can_open_first_choice(self):
            tries.append(True)
            return bool(working)

    monkeypatch.setattr(mixer, "Mixer", TwoOutputs)
    monkeypatch.setattr("cabinet.hardware.audio.speaker.CHECK_SECONDS", 0.02)
    with contextlib.closing(Audio()) as audio:
        audio.configure(SoundSettings(device="HDMI"))
        frames(audio, TUNE_DELAY_FRAMES, "title")
        wait_for(lambda: len(tries) >= 2)
        assert "HDMI" in audio.problem
        working.append("HDMI")
        wait_for(lambda: not audio.problem)
    assert opened == ["", "HDMI"]


def test_an_unknown_name_is_refused():
    with pytest.raises(ValueError, match="kazoo"):
        Audio().play("kazoo")
    with pytest.raises(ValueError, match="waltz"):
        Audio().music("waltz")
