from cmath import exp, pi
from itertools import pairwise

import pytest

from assets.make.sound import score, tunes
from assets.make.sound.arrange import HURRY_TEMPO, perform
from assets.make.sound.effects import make_effects
from assets.make.sound.synth import hertz
from assets.make.sound.voices import RISE, THROATS
from cabinet.hardware.audio.mixer import RATE
from cabinet.hardware.audio.speaker import (
    ASSETS,
    CALLS,
    CLEARS,
    EFFECTS,
    TUNES,
    TUNES_THAT_HURRY,
    effect_file,
    tune_file,
    voice_file,
)
from cabinet.view.characters import ROSTER
from tests.sound.speaker import decode, loudness

FORMS = [(name, False) for name in TUNES] + [(name, True) for name in TUNES_THAT_HURRY]


def strongest_pitch(samples, pitches):
    def strength(pitch):
        turn = -2j * pi * hertz(pitch) / RATE
        return abs(sum(sample * exp(turn * index) for index, sample in enumerate(samples)))

    return max(pitches, key=strength)


def test_the_files_are_those_that_the_cabinet_plays_and_are_small():
    wanted = {effect_file(ASSETS, name) for name in EFFECTS}
    wanted |= {tune_file(ASSETS, *form) for form in FORMS}
    wanted |= {voice_file(ASSETS, who.sprite) for who in ROSTER}
    assert {*ASSETS.glob("*/*.ogg"), *ASSETS.glob("*/*.wav")} == wanted
    assert sum(path.stat().st_size for path in wanted) < 11_000_000


def test_each_effect_is_what_the_script_makes_and_is_prompt_clean_and_audible():
    made = make_effects()
    assert set(made) == set(EFFECTS)
    for name, wave in made.items():
        samples = decode(effect_file(ASSETS, name))[::2]
        error = [sample - 32768 * ideal for sample, ideal in zip(samples, wave, strict=True)]
        assert loudness(error) < 0.01 * loudness(samples), name
        assert 4000 < max(map(abs, samples)) < 20000, name
        assert abs(sum(samples) / len(samples)) < 30, name
        assert max(abs(samples[0]), abs(samples[-1])) < 1000, name
        assert name in ("credit", "level_up") or loudness(samples[: RATE // 50]) > 0.01, name


def test_each_step_of_a_chain_ends_on_a_higher_note():
    tails = (decode(effect_file(ASSETS, name))[::2][-RATE // 5 :][:2000] for name in CLEARS)
    pitches = [strongest_pitch(tail, range(72, 100)) for tail in tails]
    assert all(low < high for low, high in pairwise(pitches))


@pytest.mark.parametrize("voice", THROATS)
def test_a_voice_calls_twelve_steps_each_higher_than_the_last_and_clear_of_the_next(voice):
    samples, throat = decode(voice_file(ASSETS, voice))[::2], THROATS[voice]
    size, pitches = len(samples) // CALLS, []
    for step in range(CALLS):
        call = samples[step * size :][:size]
        assert loudness(call[: RATE // 20]) > 0.01 and loudness(call[-400:]) < 0.002
        assert 4000 < max(map(abs, call)) < 20000
        held = round((0.085 * (step // 4) + 0.06) * RATE)
        written = throat.pitch + RISE[step]
        pitches.append(strongest_pitch(call[held : held + 5000], range(written - 2, written + 3)))
    assert pitches == [throat.pitch + rise for rise in RISE] == sorted(set(pitches))


@pytest.mark.parametrize(("name", "hurry"), FORMS)
def test_a_tune_is_level_keeps_time_and_joins_up(name, hurry):
    tune = tunes.TUNES[name]
    left = decode(tune_file(ASSETS, name, hurry))[::2]
    steps = sum(len(score.harmony(section.chords)) for section in tune.sections)
    seconds = steps * 15 / tune.beats_a_minute / (HURRY_TEMPO if hurry else 1)
    assert len(left) == pytest.approx(seconds * RATE, abs=1)
    assert seconds >= 19
    assert 0.07 < loudness(left[::7]) < 0.1
    assert max(max(left), -min(left)) < 15000
    assert abs(sum(left) / len(left)) < 30
    ordinary_jump = max(abs(a - b) for a, b in pairwise(left[-RATE // 10 :]))
    assert abs(left[0] - left[-1]) < ordinary_jump


@pytest.mark.parametrize("name", TUNES)
def test_the_recording_plays_the_written_melody(name):
    tune = tunes.TUNES[name]
    left = decode(tune_file(ASSETS, name, False))[::2]
    for note in score.melody(tune.sections[0].melody)[:12]:
        start = round((note.start + 0.3) * 15 / tune.beats_a_minute * RATE)
        nearby = (note.pitch - 1, note.pitch, note.pitch + 1)
        assert strongest_pitch(left[start : start + 3000], nearby) == note.pitch


@pytest.mark.parametrize("name", TUNES)
def test_melodies_keep_to_the_key_or_the_chord_and_rest_on_the_chord(name):
    tune = tunes.TUNES[name]
    scale = {score.pitch_class(note) for note in tune.scale.split()}
    for section in tune.sections:
        chords = score.harmony(section.chords)
        assert len(chords) == score.BAR * len(section.melody.split("|"))
        for note in score.melody(section.melody):
            allowed = {*chords[note.start], *(scale if note.steps < 4 else ())}
            assert note.pitch % 12 in allowed, (section.chords, note)


def test_performing_a_tune_twice_gives_the_same_samples():
    ending = tunes.TUNES["ending"]
    bar = ending.sections[0]._replace(chords="C", melody="C5:8 r:4 G5:4")
    tune = ending._replace(beats_a_minute=400, sections=(bar,))
    assert perform(tune) == perform(tune)


def test_a_bar_of_the_wrong_length_is_refused():
    with pytest.raises(ValueError, match="D5:15"):
        score.melody("C5:16 | D5:15")
