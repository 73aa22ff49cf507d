"""The instruments."""

from functools import cache

from assets.make.sound.synth import Envelope, Fm, Pulse, Wave, layered, noise, sweep

BRASS = Fm(1, 3.0, Envelope(0.03, 0.25, 0.65), Envelope(0.012, 0.3, 0.75, 0.06), vibrato=0.2)
REED = Fm(2, 1.7, Envelope(0.002, 0.12, 0.55), Envelope(0.004, 0.2, 0.7, 0.05), vibrato=0.22)
FLUTE = Fm(1, 1.1, Envelope(0.01, 0.1, 0.7), Envelope(0.025, 0.4, 0.8, 0.08), vibrato=0.25)
BELL = Fm(4, 1.3, Envelope(0.001, 0.12, 0.15), Envelope(0.002, 0.3, 0.1, 0.2))
MARIMBA = Fm(3, 1.6, Envelope(0.001, 0.03, 0.1), Envelope(0.002, 0.09, 0.0, 0.05))
PIANO = Fm(1, 1.8, Envelope(0.001, 0.15, 0.25), Envelope(0.003, 0.35, 0.25, 0.05))
STRINGS = Fm(1, 1.5, Envelope(0.1, 1.0, 0.9), Envelope(0.08, 1.0, 0.8, 0.15), vibrato=0.08)
# Bright enough to be heard on a cabinet speaker that has no real bass.
SLAP_BASS = Fm(1, 4.5, Envelope(0.001, 0.07, 0.35), Envelope(0.003, 0.18, 0.5, 0.02))
SQUARE = Pulse(0.5, Envelope(0.003, 0.1, 0.5, 0.04), vibrato=0.2)
NASAL = Pulse(0.25, Envelope(0.003, 0.2, 0.75, 0.04), vibrato=0.25)
PLUCK = Pulse(0.25, Envelope(0.002, 0.06, 0.1, 0.02))


@cache
def drum(letter: str) -> Wave:
    """Kick, snare, closed and open hi-hat, crash, and high and low tom."""
    match letter:
        case "k":
            return layered((0, 1, sweep(210, 55, 0.022, 0.06)), (0, 0.3, noise(800, 4000, 0.005)))
        case "s":
            return layered((0, 0.5, sweep(300, 185, 0.012, 0.035)), (0, 1, noise(900, 7000, 0.055)))
        case "h":
            return layered((0, 0.3, noise(6000, 12000, 0.014)))
        case "o":
            return layered((0, 0.26, noise(5500, 12000, 0.06)))
        case "c":
            return layered((0, 0.4, noise(3000, 10000, 0.3)))
        case "T":
            return layered((0, 0.7, sweep(330, 190, 0.05, 0.06, buzz=0.4)))
        case "t":
            return layered((0, 0.7, sweep(230, 125, 0.05, 0.07, buzz=0.4)))
    raise ValueError(f"no drum is written {letter!r}")
