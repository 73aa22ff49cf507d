"""The part that runs under the emulator, and reads the plugin's counters."""

import json
import mmap
import os
import sys
import tempfile
import time
from array import array
from collections import defaultdict
from itertools import batched
from operator import sub
from pathlib import Path

from cabinet.bench.measuring import ReferenceFrame
from cabinet.bench.workload import Workload
from cabinet.hardware.pacing import Pacer
from cabinet.screens.ending import Ending
from cabinet.screens.resume import Resume
from cabinet.screens.scene import SECOND
from cabinet.simulation.visitors import Players, challenge, pay_and_start, sign_and_leave
from engine.games import GAMES
from engine.modes import CPU, SOLO, VERSUS
from engine.session import PLAY

THREADS = 32
with Path(os.environ["INSTRUCTION_COUNTS"]).open("r+b") as file:
    COUNTS = memoryview(mmap.mmap(file.fileno(), 0)).cast("Q")[::8]  # The main thread's is first.


class CountedWorkload(Workload):
    """`costs` has the frame thread's part, and `others` what each other thread did meanwhile."""

    def __init__(self, *details):
        super().__init__(*details)
        self.others = defaultdict(lambda: array("q"))  # Flat, to keep the collector out of it.
        self._pacer, self._before, self._at = Pacer(), None, None

    @property
    def area(self):
        area = super().area
        return self.scene.name if area == "between games" else area

    def measure_frame(self):
        if self._at is None or self.now - self._at > 0.02:  # Unmeasured ticks have passed.
            self.settle()
            self._before = COUNTS[1:THREADS].tolist()
        self._pacer.wait()
        began = COUNTS[0]
        self.kiosk.frame(1)
        own = COUNTS[0] - began
        before, self._before, self._at = self._before, COUNTS[1:THREADS].tolist(), self.now
        self.others[self.area].extend(map(sub, self._before, before))
        return own

    def _find_mixer(self):
        """Which of the other threads mixes the sound, and its work in a sixtieth of a second.

        It follows the wall clock, so in a slow emulator it would be counted several times over.
        """
        time.sleep(2)
        before, began = COUNTS[1:THREADS].tolist(), time.monotonic()
        time.sleep(5)
        done = list(map(sub, COUNTS[1:THREADS], before))
        return done.index(max(done)), max(done) / (time.monotonic() - began) / SECOND

    def visit(self, seconds):
        """Far more than the x86 bench has time for: every change of round, page and sky."""
        self.boot_up()
        with self.measured():
            self.run(10)  # The rest of the art, and the language's letters.
        for game in self.matches():
            self._play(game, CPU, seconds)
        for game, definition in GAMES.items():
            for mode in definition.modes:
                self.rival = mode
                if mode != CPU:
                    self._play(game, mode, seconds / 2)
        self._challenge_and_resume()
        self._climb_alone()
        self.run_until("attract")
        for page in self.attract_pages():
            with self.measured():
                while self.scene.page is page and page.age < seconds * SECOND / 2:
                    self.frame()
        self.service_pages(seconds / 5)

    def _play(self, game, mode, seconds):
        """From the coin to the last screen. Most of the way to each defeat is not drawn."""
        with self.measured():
            session = pay_and_start(self, game, mode)
            Players(self, (8, 8)).play(until=lambda: session.ticks >= seconds * SECOND)
        self._throw()
        with self.measured():
            self.run(4)
            sign_and_leave(self)

    def _throw(self):
        scene, session = self.scene, self.scene.game.session
        while self.scene is scene:
            for side in session.people:
                self.hold(f"p{side + 1}_down", session.ticks % 20 < 17)
            boards = filter(None, session.boards)
            ending = session.course or session.phase != PLAY or any(b.danger for b in boards)
            if ending and not self._measuring:
                self.kiosk.frame(0)
            self._measuring = bool(ending)
            self.tick()
        self._measuring = False
        for side in session.people:
            self.hold(f"p{side + 1}_down", False)

    def _challenge_and_resume(self):
        self.rival = VERSUS
        pay_and_start(self, "hex", SOLO)
        self.run(4)
        with self.measured():
            challenge(self)
        self._throw()
        with self.measured():
            self.run_until("play")
            self.run(4)
            self.scene.save()
            self.director.scene = Resume(self.scene.context, self.scene.game)
            self.run(1)
            self.press("p1_start")
        self.rival, context, game = SOLO, self.scene.context, self.scene.game
        self._throw()
        with self.measured():  # A real victory would take the emulator several minutes.
            self.director.scene = Ending(context, game, 0)
            self.run(6)
        sign_and_leave(self)

    def _climb_alone(self):
        """The sky changes, in mid-play, at level 10."""
        self.rival = SOLO
        board = pay_and_start(self, "stars", SOLO).boards[0]
        players = Players(self, (8, 8))
        players.play(until=lambda: board.level >= 9)
        self.mixer = self._find_mixer()
        with self.measured():
            players.play(until=lambda: board.level >= 12)
            assert board.level >= 12
        self._throw()
        self.run(2)
        sign_and_leave(self)


def count(settings, seconds):
    with (
        tempfile.TemporaryDirectory() as folder,
        CountedWorkload(Path(folder), settings, 1) as workload,
    ):
        workload.kiosk.video.display.show = lambda *_: None  # A Pi's GPU turns and enlarges.
        reference = ReferenceFrame()
        before = COUNTS[0]
        reference.draw()
        drawn = COUNTS[0] - before
        workload.visit(seconds)
        mixer, mixing = workload.mixer
        others = {
            area: [sum(frame) - frame[mixer] + mixing for frame in batched(counts, THREADS - 1)]
            for area, counts in workload.others.items()
        }
        return {"reference": drawn, "mixing": mixing, "own": workload.costs, "others": others}


if __name__ == "__main__":
    print(json.dumps(count(json.loads(sys.argv[1]), float(sys.argv[2])), default=list))
