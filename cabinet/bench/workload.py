"""A visit to every part of the cabinet, with a sample of its frames measured."""

import gc
from abc import ABC, abstractmethod
from array import array
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from cabinet.kiosk.director import load_other_scenes
from cabinet.screens.attract import Attract, Page
from cabinet.screens.play import Play
from cabinet.screens.scene import SECOND
from cabinet.simulation.rig import Rig
from cabinet.simulation.visitors import Players, choose, lose, pay_and_start, sign_and_leave
from engine.games import GAMES
from engine.ladder import MASTER
from engine.modes import CPU
from engine.session import Session

STRONGEST, THE_MASTER = "against strength 8", "against the master"
_SETTINGS = {"game.difficulty": 8, "game.series_length": 3}
_SERVICE_PAGES = (
    ("DIP SWITCHES",),
    ("INPUT TEST",),
    ("SCREEN TEST",),
    ("SOUND TEST",),
    ("VERSION",),
    *(("BOOKKEEPING", page) for page in ("TAKINGS", "PLAYS", "CHART", "QR", "FAULT")),
)


class Workload(Rig, ABC):
    def __init__(self, folder: Path, settings: Mapping[str, object], seed: int) -> None:
        super().__init__(folder, _SETTINGS | dict(settings), seed=seed)
        # Arrays, so that the garbage collector does not have the figures themselves to walk.
        self.costs: defaultdict[str, array[float]] = defaultdict(lambda: array("d"))
        self._measuring = False
        self.rival = ""

    @abstractmethod
    def measure_frame(self) -> float:
        """Run one frame of the kiosk, and give its cost."""

    @property
    def area(self) -> str:
        if isinstance(self.scene, Play) and self.scene.age:  # The cut to it comes before play.
            return f"{self.scene.game.session.setup.game} {self.rival}"
        return self.scene.name if self.scene.name in ("attract", "service") else "between games"

    def frame(self) -> None:
        if not self._measuring:
            super().frame()
            return
        self.advance_clock()
        cost = self.measure_frame()
        self.costs[self.area].append(cost)

    def tick(self) -> None:
        (self.frame if self._measuring else super().tick)()

    def visit(self, seconds: float, skipped: float = 0) -> None:
        """Each match is measured for so many seconds, once the `skipped` ones have been played."""
        self.boot_up()
        for game in self.matches():
            self._match(game, seconds, skipped)
        self.run_until("attract")
        for _ in self.attract_pages():
            self.run(4)
            with self.measured():
                self.run(seconds / 20)
        self.service_pages(0.25)

    @contextmanager
    def measured(self) -> Iterator[None]:
        self.kiosk.frame(0)  # The picture catches up with the ticks that drew nothing.
        self._measuring = True
        yield
        self._measuring = False

    def boot_up(self) -> None:
        load_other_scenes()  # Both as the kiosk does after its first frame.
        gc.freeze()
        with self.measured():
            self.run(4)  # The art is being decoded.

    def matches(self) -> Iterator[str]:
        """The name of each game, once for each rival. The caller plays the match."""
        for game in GAMES:
            self.rival = STRONGEST
            yield game
            self.rival = THE_MASTER
            with mock.patch.object(Session, "cpu_strength", MASTER):
                yield game

    def attract_pages(self) -> Iterator[Page]:
        """Each page of attract's whole loop. One that is still up afterwards is turned."""
        titles = 0
        while titles <= len(GAMES):
            attract = self.scene
            assert isinstance(attract, Attract)
            page = attract.page
            titles += page.name == "title"
            yield page
            if attract.page is page:
                with self.measured():
                    self.press("p1_right")
                    while attract.page is page:
                        self.frame()

    def service_pages(self, seconds_each: float) -> None:
        self.press("test")
        with self.measured():
            for rows in _SERVICE_PAGES:
                choose(self, *rows)
                self.run(seconds_each)
                self.press(*["test"] * len(rows))

    def _match(self, game: str, seconds: float, skipped: float) -> None:
        """Strength 8 works the player's pins, so that both fields have long chains."""
        session = pay_and_start(self, game, CPU)
        players = Players(self, (8, 8))
        players.play(until=lambda: session.ticks >= skipped * SECOND)
        with self.measured():
            players.play(until=lambda: session.ticks >= (skipped + seconds) * SECOND)
        if players.playing:
            lose(self)
        with self.measured():
            self.run(seconds / 10)
        self.run(2)
        sign_and_leave(self)
