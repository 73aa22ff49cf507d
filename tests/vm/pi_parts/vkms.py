"""Run in the guest: the kiosk on vkms, with its frames timed by the kernel's own vblanks."""

import fcntl
import json
import os
import struct
import sys
import tempfile
import threading
import time
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from cabinet.kiosk.backend import Backend
from cabinet.kiosk.loop import Kiosk

WAIT_VBLANK, RELATIVE = 0xC018643A, 1
SETTLING, COUNTED = map(int, sys.argv[1:])  # Frames.


class Watched(Kiosk):
    card = None

    def __init__(self, backend):
        self.enough, self.frames = threading.Event(), []
        super().__init__(backend, self.enough)

    def frame(self, ticks=1):
        began = time.monotonic()
        super().frame(ticks)
        self.card = self.card or os.open("/dev/dri/card0", os.O_RDWR)  # After SDL, the master.
        asked = struct.pack("IIqq", RELATIVE, 0, 0, 0)
        _, count, seconds, micro = struct.unpack("IIqq", fcntl.ioctl(self.card, WAIT_VBLANK, asked))
        self.frames.append((began, ticks, count, seconds + micro / 1e6))
        if len(self.frames) > SETTLING + COUNTED:
            self.enough.set()


with (
    tempfile.TemporaryDirectory() as folder,
    closing(Backend(Path(folder, "cabinet.toml"), Path(folder, "state"))) as backend,
    closing(Watched(backend)) as kiosk,
):
    kiosk.run()
    began, ticks, counts, vblanks = zip(*kiosk.frames[SETTLING:], strict=True)
    seconds, refreshes = vblanks[-1] - vblanks[0], counts[-1] - counts[0]
    delays = [
        vblank - (before + now) / 2
        for (before, now), vblank in zip(pairwise(began), vblanks[1:], strict=True)
    ]
    told = list(backend.health.frame_times.shown)[-COUNTED:]
    figures = {
        "hz": refreshes / seconds,
        "told_hz": told[-1].hertz,
        "delay_ms": 1000 * fmean(delays),
        "told_delay_ms": 1000 * fmean(shown.delay for shown in told),
        "missed": refreshes - COUNTED,
        "work_ms": 1000 * fmean(list(backend.health.frame_times.seconds)[-COUNTED:]),
        "ticks_a_refresh": sum(ticks[1:]) / refreshes,
        "speed": sum(ticks[1:]) / 60 / seconds,
    }
    print("FIGURES", json.dumps(figures))
