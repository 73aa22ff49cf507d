"""Memory over simulated hours of attract and play, in a process that does nothing else."""

import gc
import itertools
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from cabinet.bench.figure import Figure
from cabinet.bench.measuring import in_new_process
from cabinet.kiosk import heap
from cabinet.simulation.rig import Rig
from cabinet.simulation.visitors import Players, pay_and_start, sign_and_leave
from engine.games import GAMES

_TICKS_A_PICTURE = 6  # Drawing every tick of a day would take most of an hour.
_ATTRACT_SECONDS = 280


class _HurriedRig(Rig):
    _ticks = 0

    def tick(self) -> None:
        self._ticks += 1
        (super().tick if self._ticks % _TICKS_A_PICTURE else self.frame)()


def measure(folder: Path, hours: float) -> Iterator[Figure]:
    peak, resident = in_new_process(__name__, folder, hours)
    yield Figure(f"peak memory over {hours:g} simulated hours", peak, "MB", 80)
    quarter = max(1, len(resident) // 4)
    growth = fmean(resident[-quarter:]) - fmean(resident[-3 * quarter :][:quarter])
    yield Figure("memory growth, second quarter to last", growth, "MB", 1)


def megabytes(name: str) -> float:
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status[name].split()[0]) * 1024 / 1e6


def _simulate(folder: Path, hours: float) -> None:
    games = itertools.cycle([(name, mode) for name, game in GAMES.items() for mode in game.modes])
    resident: list[float] = []
    heap.share_between_threads()  # As `cabinet run` does.
    with _HurriedRig(folder) as rig:
        gc.freeze()  # As the kiosk does; it decides how often dead cycles are collected.
        gc.collect()
        while not resident or rig.now < hours * 3600:
            pay_and_start(rig, *next(games))
            Players(rig).play()
            sign_and_leave(rig)
            rig.run(_ATTRACT_SECONDS)
            # Not VmRSS, which falls whenever the kernel drops pages of a library.
            resident.append(megabytes("RssAnon"))
    print(json.dumps([megabytes("VmHWM"), resident]))


if __name__ == "__main__":
    _simulate(Path(sys.argv[1]), float(sys.argv[2]))
