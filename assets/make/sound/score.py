"""How tunes are written down. Time is in sixteenth notes, called steps.

A melody is bars between `|`, of notes such as `F#5:3` (three steps) and rests such as `r:2`.
Chords are one or two to a bar. A pattern has one character a step: a digit picks a note of the
chord (0 the root, then upwards through the octaves), `-` holds it and `.` rests.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from assets.make.sound.synth import Voice

BAR = 16

_LETTERS = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
_CHORD_SHAPES = {"": (0, 4, 7), "m": (0, 3, 7), "7": (0, 4, 7, 10)}


class Note(NamedTuple):
    start: int
    steps: int
    pitch: int


class Groove(NamedTuple):
    bass: str
    arpeggio: str
    chords: str  # Any digit strikes the whole chord.
    chord_voice: Voice
    drums: tuple[str, ...]  # Letters of `band.drum`.


class Section(NamedTuple):
    chords: str
    melody: str
    lead: Voice
    groove: Groove
    second_voice: Voice | None = None  # Shadows the melody from below.


class Tune(NamedTuple):
    beats_a_minute: int
    scale: str
    sections: tuple[Section, ...]


def pitch_class(name: str) -> int:
    return (_LETTERS[name[0]] + name[1:].count("#") - name[1:].count("b")) % 12


def pitch(name: str) -> int:
    return 12 * (int(name[-1]) + 1) + pitch_class(name[:-1])


def phrase(text: str) -> list[Note]:
    notes, step = [], 0
    for word in text.split():
        name, steps = word.split(":")
        if name != "r":
            notes.append(Note(step, int(steps), pitch(name)))
        step += int(steps)
    return notes


def melody(text: str) -> list[Note]:
    for bar in text.split("|"):
        if sum(int(word.split(":")[1]) for word in bar.split()) != BAR:
            raise ValueError(f"the bar {bar.strip()!r} is not {BAR} steps long")
    return phrase(text.replace("|", " "))


def harmony(text: str) -> list[tuple[int, ...]]:
    """The chord at each step, as pitch classes with the root first."""
    chords: list[tuple[int, ...]] = []
    for bar in text.split("|"):
        for name in bar.split():
            root = name.rstrip("m7")
            shape = _CHORD_SHAPES[name.removeprefix(root)]
            chord = tuple((pitch_class(root) + interval) % 12 for interval in shape)
            chords += [chord] * (BAR // len(bar.split()))
    return chords


def strikes(pattern: str, steps: int) -> Iterator[tuple[int, int, int]]:
    """The start, length and digit of each note as a pattern repeats."""
    for found in re.finditer(r"\d-*", pattern * (steps // len(pattern))):
        yield found.start(), len(found[0]), int(found[0][0])


def above(floor: int, wanted_class: int) -> int:
    return floor + (wanted_class - floor) % 12


def broken_chords(pattern: str, chords: list[tuple[int, ...]], floor: int) -> Iterator[Note]:
    for start, steps, digit in strikes(pattern, len(chords)):
        octave, member = divmod(digit, 3)
        root = above(floor, chords[start][0])
        yield Note(start, steps, above(root, chords[start][member]) + 12 * octave)


def block_chords(pattern: str, chords: list[tuple[int, ...]], floor: int) -> Iterator[Note]:
    """Every chord is folded into one octave, so that the parts move as little as they can."""
    for start, steps, _ in strikes(pattern, len(chords)):
        for member in chords[start]:
            yield Note(start, steps, above(floor, member))


def shadow(notes: list[Note], chords: list[tuple[int, ...]], scale: str) -> Iterator[Note]:
    """A third or so below each note: in the chord if the note is, else in the scale."""
    in_scale = tuple(pitch_class(name) for name in scale.split())
    for note in notes:
        chord = chords[note.start]
        allowed = chord if note.pitch % 12 in chord else in_scale
        drop = next(drop for drop in (3, 4, 5, 8, 9, 7, 12) if (note.pitch - drop) % 12 in allowed)
        yield note._replace(pitch=note.pitch - drop)
