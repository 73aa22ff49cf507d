"""Oscillators, envelopes and mixing. A wave is a list of samples between -1 and 1."""

import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from math import cos, exp, pi, sin, sqrt, tau
from operator import add
from typing import NamedTuple

RATE = 44100
Wave = list[float]
Voice = Callable[[int, float], Wave]  # From a MIDI pitch and the seconds it is held.

_TABLE_SIZE = 2048
_HIGHEST_HARMONIC_HZ = 11_000


class Envelope(NamedTuple):
    attack: float = 0.003
    decay: float = 0.2  # The time constant of the fall towards `sustain`.
    sustain: float = 0.0
    release: float = 0.03

    def levels(self, held: float) -> Wave:
        """Starts and ends at zero, so that no note clicks."""
        attack, decay, sustain, release = self
        end = held + release
        return [
            min(1.0, t / attack, (end - t) / release) * (sustain + (1 - sustain) * exp(-t / decay))
            for t in times(end)
        ]


def times(seconds: float) -> Wave:
    return [index / RATE for index in range(round(seconds * RATE))]


def hertz(pitch: float) -> float:
    return 440 * 2 ** ((pitch - 69) / 12)


def cycles(pitch: float, count: int, vibrato: float = 0.0) -> Iterable[float]:
    """The phase at each sample. Vibrato, in semitones, creeps in as a note is held."""
    step = hertz(pitch) / RATE
    if not vibrato:
        return (step * index for index in range(count))
    depth = vibrato * 0.058
    return accumulate(
        step * (1 + depth * min(1.0, (t / 0.35) ** 2) * sin(tau * 5.8 * t))
        for t in times(count / RATE)
    )


@dataclass(frozen=True)
class Fm:
    """A sine wave whose phase is bent by another: the more `index`, the brighter."""

    ratio: float
    index: float
    brightness: Envelope
    loudness: Envelope
    vibrato: float = 0.0

    def __call__(self, pitch: int, held: float) -> Wave:
        levels = self.loudness.levels(held)
        bends = self.brightness.levels(held + self.loudness.release)
        angles = (tau * phase for phase in cycles(pitch, len(levels), self.vibrato))
        ratio, index = self.ratio, self.index
        # Some depths of bend cancel the fundamental, so a plain tone is added to hold the pitch.
        return [
            level * (0.85 * sin(angle + index * bend * sin(ratio * angle)) + 0.45 * cos(angle))
            for level, bend, angle in zip(levels, bends, angles, strict=False)
        ]


@dataclass(frozen=True)
class Pulse:
    """A sound chip's pulse wave, built from harmonics so that high notes do not alias."""

    duty: float
    loudness: Envelope
    vibrato: float = 0.0

    def __call__(self, pitch: int, held: float) -> Wave:
        table = _pulse_table(self.duty, min(40, int(_HIGHEST_HARMONIC_HZ / hertz(pitch))))
        levels = self.loudness.levels(held)
        return [
            level * table[int(phase * _TABLE_SIZE) % _TABLE_SIZE]
            for level, phase in zip(levels, cycles(pitch, len(levels), self.vibrato), strict=True)
        ]


@cache
def _pulse_table(duty: float, harmonics: int) -> Wave:
    weights = [(n, sin(pi * n * duty) / n * exp(-n / harmonics)) for n in range(1, harmonics + 1)]
    table = [
        sum(weight * cos(tau * n * index / _TABLE_SIZE) for n, weight in weights)
        for index in range(_TABLE_SIZE)
    ]
    return scaled(table, 1 / peak(table))


def sweep(start_hz: float, end_hz: float, glide: float, decay: float, buzz: float = 0.0) -> Wave:
    """A tone that slides towards `end_hz` as it dies away: drums, thuds and lasers."""
    levels = Envelope(0.001, decay).levels(4 * decay)
    phases = accumulate(
        tau * (end_hz + (start_hz - end_hz) * exp(-index / RATE / glide)) / RATE
        for index in range(len(levels))
    )
    return [
        level * sin(phase + buzz * sin(2 * phase))
        for level, phase in zip(levels, phases, strict=True)
    ]


def noise(low_hz: float, high_hz: float, decay: float, attack: float = 0.001) -> Wave:
    """A burst of hiss between two frequencies; the same every time."""
    levels = Envelope(attack, decay).levels(4 * decay)
    source = random.Random(1994)
    hiss = [source.random() * 2 - 1 for _ in levels]
    for _ in range(2):
        hiss = high_pass(low_pass(hiss, high_hz), low_hz)
    gain = 1 / peak(hiss)
    return [gain * level * sample for level, sample in zip(levels, hiss, strict=True)]


def low_pass(wave: Wave, hz: float) -> Wave:
    share = 1 - exp(-tau * hz / RATE)
    return list(accumulate(wave, lambda last, sample: last + share * (sample - last)))


def high_pass(wave: Wave, hz: float) -> Wave:
    return [sample - low for sample, low in zip(wave, low_pass(wave, hz), strict=True)]


def scaled(wave: Wave, gain: float) -> Wave:
    return [gain * sample for sample in wave]


def peak(wave: Wave) -> float:
    return max(map(abs, wave))


def rms(wave: Wave) -> float:
    return sqrt(sum(sample * sample for sample in wave) / len(wave))


def add_into(track: Wave, start: int, wave: Wave) -> None:
    """Whatever runs off the end comes in again at the start, which makes a loop seamless."""
    start %= len(track)
    room = len(track) - start
    end = start + len(wave)
    track[start:end] = map(add, track[start:end], wave)
    if len(wave) > room:
        add_into(track, 0, wave[room:])


def layered(*layers: tuple[float, float, Wave]) -> Wave:
    """Mix waves, each given with its start in seconds and its gain."""
    track = [0.0] * max(round(start * RATE) + len(wave) for start, _, wave in layers)
    for start, gain, wave in layers:
        add_into(track, round(start * RATE), scaled(wave, gain))
    return track
