"""The cost of the real kiosk's frames, from boot through games, attract and the service menu."""

import gc
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from cabinet.bench.figure import Figure
from cabinet.bench.reference import UNIT, ReferenceFrame, framebuffer_figures, seconds_for
from cabinet.rehearsal.rig import Rig
from cabinet.rehearsal.visitors import Players, choose, pay_and_start, sign_and_leave
from cabinet.scenes.play import Play
from engine.cpu.player import CpuPlayer
from engine.session import Session

_SETTINGS = {"game.difficulty": 8, "game.series_length": 3}
_STRONGEST = (8, 8)
_FRAMES_BETWEEN_REFERENCES = 100
_ATTRACT_SECONDS = 260  # The whole loop of both games, champions included.
_SERVICE_PAGES = (
    ("DIP SWITCHES",),
    ("INPUT TEST",),
    ("COIN TEST",),
    ("SCREEN TEST",),
    ("SOUND TEST",),
    ("VERSION",),
    ("CLEAR", "DELETE"),
    *(("BOOKKEEPING", page) for page in ("TAKINGS", "PLAYS", "CHART", "QR", "FAULT")),
)


class Timing(NamedTuple):
    seconds: float
    thinking: float  # The part of them that a CPU player took.


class TimedRig(Rig):
    """Draws and times every frame: input, tick, CPU thinking and drawing, without the flip."""

    def start_timing(self) -> None:
        gc.freeze()  # As the kiosk does after its first frame.
        self.reference = ReferenceFrame()
        self.timings: defaultdict[str, list[Timing]] = defaultdict(list)
        self.thinking = 0.0
        self._frames = 0

    def frame(self) -> None:
        if self._frames % _FRAMES_BETWEEN_REFERENCES == 0:
            self.reference.sample()
        self._frames += 1
        self.advance_clock()
        self.thinking = 0.0
        seconds = seconds_for(self._work)
        self.kiosk.monitor.show()
        scene = self.scene
        area = scene.name if scene.name in ("attract", "service") else "between games"
        if isinstance(scene, Play):
            area = " ".join(scene.game.session.setup[:2])
        self.timings[area].append(Timing(seconds, self.thinking))

    tick = frame

    def _work(self) -> None:
        self.kiosk.advance(1)
        self.director.draw()


def measure(folder: Path, seed: int) -> Iterator[Figure]:
    think = CpuPlayer.controls

    def timed_thinking(player: CpuPlayer, session: Session, side: int) -> int:
        began = time.thread_time()
        controls = think(player, session, side)
        rig.thinking += time.thread_time() - began
        return controls

    with TimedRig(folder, _SETTINGS, seed=seed) as rig:
        rig.start_timing()
        with mock.patch.object(CpuPlayer, "controls", timed_thinking):
            _use_the_cabinet(rig)
        yield from _summarise(rig.timings, rig.reference.seconds)
        yield from framebuffer_figures(rig.canvas)


def _use_the_cabinet(rig: TimedRig) -> None:
    rig.run(3)
    for game in ("stars", "hex"):
        for mode in ("versus", "cpu"):
            pay_and_start(rig, game, mode)
            Players(rig, _STRONGEST).play()
            rig.run(4)
            sign_and_leave(rig)
    rig.run(_ATTRACT_SECONDS)
    rig.press("test")
    for rows in _SERVICE_PAGES:
        choose(rig, *rows)
        rig.run(5)
        rig.press(*["test"] * len(rows))


def _summarise(timings: dict[str, list[Timing]], reference: float) -> Iterator[Figure]:
    means, bare_means, percentiles = {}, {}, {}
    for area, frames in timings.items():
        costs = [frame.seconds / reference for frame in frames]
        means[area] = statistics.fmean(costs)
        bare_means[area] = means[area] - statistics.fmean(f.thinking for f in frames) / reference
        percentiles[area] = statistics.quantiles(costs, n=100)[-1]
    held = [area for area in timings if area != "between games"]
    worst = max(frame for frames in timings.values() for frame in frames)
    yield Figure("reference frame", reference * 1e6, "microseconds")
    yield Figure(
        "mean frame, CPU thinking left out", max(map(bare_means.__getitem__, held)), UNIT, 1.5
    )
    yield Figure("mean frame, strongest CPU thinking", max(map(means.__getitem__, held)), UNIT, 2.5)
    yield Figure("99th-percentile frame", max(map(percentiles.__getitem__, held)), UNIT, 4)
    yield Figure("worst frame", worst.seconds / reference, UNIT, 12)
    for area in sorted(timings):
        yield Figure(f"{area}: mean", means[area], UNIT)
        yield Figure(f"{area}: 99th percentile", percentiles[area], UNIT)
        yield Figure(f"{area}: worst", max(timings[area]).seconds / reference, UNIT)
