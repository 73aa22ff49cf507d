"""Plays a written tune on the band, into one seamless stereo loop."""

from collections.abc import Iterable
from math import cos, pi, sin, tanh
from typing import NamedTuple

from assets.make.sound import band, score
from assets.make.sound.score import BAR, Note, Section, Tune
from assets.make.sound.synth import RATE, Voice, Wave, add_into, rms, scaled

HURRY_TEMPO = 1.25
# The music keeps to the lower part of the scale; the rest is room for the effects.
LOUDNESS = 0.085
CEILING = 0.4

_HURRY_DRUMS = ("k...k...k...k.k.", "....s..s....s...", "hhohhhohhhohhhoh")
_FILL = ("k.....k.k.......", "....s...ssTTttss", "h.h.h.h.........")
_DRUM_PANS = {"h": 0.35, "o": 0.35, "c": -0.3, "T": -0.4, "t": 0.4}
_ECHO_STEPS = 3


class Part(NamedTuple):
    """A place in the mix. `pan` runs from -1 (left) to 1; `gate` is the share of a note held."""

    gain: float
    pan: float
    gate: float


_LEAD = Part(0.48, 0.0, 0.88)
_ECHO = Part(0.11, 0.7, 0.88)
_SECOND = Part(0.25, -0.4, 0.88)
_BASS = Part(0.62, 0.0, 0.85)
_ARPEGGIO = Part(0.45, 0.55, 0.8)
_CHORDS = Part(0.16, -0.5, 0.92)
_DRUM_GAIN = 1.25


class Tape:
    def __init__(self, steps: int, beats_a_minute: float) -> None:
        self._step_seconds = 15 / beats_a_minute
        self.left, self.right = ([0.0] * self._sample(steps) for _ in range(2))
        self._takes: dict[tuple[Voice, int, float], Wave] = {}

    def play(self, voice: Voice, part: Part, first_step: int, notes: Iterable[Note]) -> None:
        for note in notes:
            take = (voice, note.pitch, note.steps * self._step_seconds * part.gate)
            if take not in self._takes:
                self._takes[take] = voice(*take[1:])
            self.add(first_step + note.start, self._takes[take], part.gain, part.pan)

    def add(self, step: int, wave: Wave, gain: float, pan: float) -> None:
        angle = (pan + 1) * pi / 4
        add_into(self.left, self._sample(step), scaled(wave, gain * cos(angle)))
        add_into(self.right, self._sample(step), scaled(wave, gain * sin(angle)))

    def _sample(self, step: int) -> int:
        return round(step * self._step_seconds * RATE)


def perform(tune: Tune, hurry: bool = False) -> tuple[Wave, Wave]:
    """The hurried form has the same bars, so a place in one is the same share of the other."""
    lengths = [len(score.harmony(section.chords)) for section in tune.sections]
    tape = Tape(sum(lengths), tune.beats_a_minute * (HURRY_TEMPO if hurry else 1))
    for index, section in enumerate(tune.sections):
        first_step = sum(lengths[:index])
        _play_notes(tape, first_step, section, tune.scale)
        _play_drums(
            tape, first_step, lengths[index], _HURRY_DRUMS if hurry else section.groove.drums
        )
    drive = 2 * LOUDNESS / (rms(tape.left) + rms(tape.right)) / CEILING
    return _limited(tape.left, drive), _limited(tape.right, drive)


def _limited(wave: Wave, drive: float) -> Wave:
    return [CEILING * tanh(drive * sample) for sample in wave]


def _play_notes(tape: Tape, step: int, section: Section, scale: str) -> None:
    chords, notes = score.harmony(section.chords), score.melody(section.melody)
    groove = section.groove
    tape.play(section.lead, _LEAD, step, notes)
    tape.play(section.lead, _ECHO, step + _ECHO_STEPS, notes)
    if section.second_voice is not None:
        tape.play(section.second_voice, _SECOND, step, score.shadow(notes, chords, scale))
    bass = score.broken_chords(groove.bass, chords, score.pitch("A1"))
    tape.play(band.SLAP_BASS, _BASS, step, bass)
    arpeggio = score.broken_chords(groove.arpeggio, chords, score.pitch("G3"))
    tape.play(band.PLUCK, _ARPEGGIO, step, arpeggio)
    blocks = score.block_chords(groove.chords, chords, score.pitch("A3"))
    tape.play(groove.chord_voice, _CHORDS, step, blocks)


def _play_drums(tape: Tape, first_step: int, steps: int, beat: tuple[str, ...]) -> None:
    hits = [(0, "c")]
    for bar in range(0, steps, BAR):
        for line in _FILL if bar == steps - BAR else beat:
            hits += [(bar + step, letter) for step, letter in enumerate(line) if letter != "."]
    for step, letter in hits:
        accent = 0.65 if step % 2 else 1.0
        pan = _DRUM_PANS.get(letter, 0.0)
        tape.add(first_step + step, band.drum(letter), _DRUM_GAIN * accent, pan)
