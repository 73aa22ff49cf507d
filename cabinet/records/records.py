"""The kiosk's records: the commands that change the books, and the snapshot that it draws from."""

import contextlib
import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future
from datetime import date
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from cabinet import log, paths
from cabinet.coins.events import Batch, Checkpoint, Payment
from cabinet.language import _
from cabinet.records.books import contests, plays, pricing, takings
from cabinet.records.books.books import Books
from cabinet.records.books.ledger import Amounts
from cabinet.records.books.tables import Game, LoggedFault, Recovery, Score, StoredCheckpoint
from cabinet.records.books.units import MoneyUnit
from cabinet.records.repair import recovery
from cabinet.records.reports.times import shown_time
from cabinet.records.store import Store
from cabinet.records.writer import Writer
from cabinet.settings.table import Settings
from engine.replay import Replay

if TYPE_CHECKING:  # The reports are imported late, since the first frame has no need of them.
    from cabinet.records.reports.audit import Audit
    from cabinet.records.reports.payments import Event

_LARGEST_COIN = 10**9
_PULSING = "pulsing"  # A label that is stored from a pulse until its train must have ended.
_TRAIN_SECONDS = 1.5
_MOST_UNLOGGED_COINS = 1000
_BATCH_IDS_KEPT = 1000  # In memory only: a batch that is sent again cannot outlive the process.


class SavedGame(NamedTuple):
    play: int
    replay: bytes
    failures: int
    run: plays.Run = plays.NO_RUN
    waiting: "SavedGame | None" = None  # Behind a challenge match.


class HighScores(dict[tuple[str, str], tuple[Score, ...]]):
    """By game and table, best first. A table that nobody has entered is empty."""

    def __missing__(self, key: tuple[str, str]) -> tuple[Score, ...]:
        return ()


class State(NamedTuple):
    """What the frame loop sees of the records: one snapshot, replaced whole."""

    credits: int
    progress: pricing.Progress
    price: pricing.Price  # As it is being charged.
    unit: MoneyUnit  # Of the amounts in the books. The two above are in the settings' minor units.
    coins_taken: int  # This count and the next three run from the start of the process.
    test_coins_taken: int
    credits_gained: int
    returns: int  # Coins and notes that were handed back.
    problem: str  # Why records cannot be stored, or empty.
    high_scores: Mapping[tuple[str, str], tuple[Score, ...]]
    saved_game: SavedGame | None  # As found at boot, until it is closed.
    recovery: Recovery | None
    setup_finished: bool
    plays: int
    inputs_heard: frozenset[str]  # Those that have ever sent a payment.
    switches_last_used: Mapping[str, int]

    @property
    def storable(self) -> bool:
        return not self.problem

    @property
    def part_paid(self) -> str:
        """Such as "1/2", or empty."""
        return pricing.part_paid(self.progress, self.price)

    def plays_since_used(self, switch: str) -> int:
        return max(0, self.plays - self.switches_last_used.get(switch, 0))


class Records(Writer):
    """`rescue` is a file off the disk, in which what is not yet stored outlives the process."""

    def __init__(
        self,
        state_folder: Path,
        settings: Settings,
        *,
        clock: Callable[[], float] = time.time,
        time_known: Callable[[], bool] = lambda: True,
        uptime: Callable[[], float] = time.monotonic,
        patience: float | None = None,
        rescue: Path | None = None,
    ) -> None:
        super().__init__(Store(state_folder, Books(clock, time_known), uptime, rescue), patience)
        self._settings, self._price = settings, pricing.Price.of(settings)
        self._found_at_boot: SavedGame | None = None
        self._coins_taken = self._test_coins_taken = self._returns = self._restores = 0
        self._last_pulse = 0.0
        self._unlogged_coins: deque[tuple[Payment, int]] = deque(maxlen=_MOST_UNLOGGED_COINS)
        self._entered: deque[str] = deque(maxlen=_BATCH_IDS_KEPT)
        self._checkpoints: list[Checkpoint] | None = None
        self._ranked: dict[int, Score] = {}
        self._tables = _high_scores(self._books)
        self.state = self._snapshot()._replace(problem=_("they are being opened"))
        self.submit(_note_boot)
        self.apply(settings)
        self._start()

    def take(self, batch: Batch) -> Future[bool]:
        """Gives True once it is on the disk, or False if the disk refused and it is held."""

        def store_once() -> bool:
            if batch.id not in self._entered:
                self._change(lambda _books: self._enter(batch))
            with self._store.lock:
                return not self._books.has_unstored

        return self._enqueue(store_once)

    def inputs_heard(self) -> frozenset[str]:
        return self.state.inputs_heard

    def checkpoints(self) -> Sequence[Checkpoint] | None:
        """None while `opening`."""
        return self._checkpoints

    def apply(self, settings: Settings) -> Future[None]:
        def follow(books: Books) -> None:
            self._settings, self._price = settings, pricing.Price.of(settings)
            takings.follow_price(books, self._price)

        return self.submit(follow)

    def service_credit(self) -> Future[None]:
        return self.submit(lambda books: books.post("service", amounts=Amounts(service=1)))

    def clear_credits(self) -> Future[None]:
        return self.submit(Books.clear_credits)

    def save_game(self, play: int, replay: Replay) -> Future[None]:
        return self.submit(lambda books: plays.save(books, play, replay))

    def note_failure(self, play: int) -> Future[int]:
        """Gives the number of times that this game has now raised."""
        return self.submit(lambda books: plays.note_failure(books, play))

    def finish_game(self, play: int, replay: Replay) -> Future[list[plays.Placing]]:
        return self.submit(lambda books: plays.finish(books, play, replay))

    def refund_game(self, play: int) -> Future[None]:
        return self.submit(lambda books: plays.refund(books, play))

    def contest(self, game: str, contest: str) -> list[Score]:
        """One of the tables that the date decides, as it stands now."""
        dated = self.state.high_scores[game, contests.DATED]
        return contests.table(dated, contest, self.today())

    def today(self) -> date | None:
        return self._books.today()

    def set_initials(self, score_id: int, text: str) -> Future[None]:
        return self.submit(lambda books: plays.set_initials(books, score_id, text))

    def delete_score(self, score_id: int) -> Future[None]:
        return self.submit(lambda books: books.scores.remove(score_id))

    def clear_scores(self) -> Future[None]:
        return self.submit(lambda books: books.scores.clear())

    def load_replay(self, replay_id: int) -> Future[bytes | None]:
        return self._ask_disk(lambda: self._store.load_replay(replay_id))

    def fault(self, kind: str, detail: str) -> Future[None]:
        return self.submit(lambda books: books.log_fault(kind, detail))

    def faults(self) -> Future[list[LoggedFault]]:
        """Newest first."""
        return self.submit(lambda books: sorted(books.faults.rows.values(), reverse=True))

    def audit(self) -> Future["Audit"]:
        from cabinet.records.reports.audit import cabinet_name, make_audit

        return self.submit(lambda books: make_audit(books, cabinet_name(self._settings)))

    def held_events(self) -> Future[list["Event"]]:
        """Those that the disk has yet to take, oldest first."""
        from cabinet.records.reports.payments import EVENTS, Event

        return self.submit(
            lambda books: [
                Event.of(entry, books)
                for entry in books.ledger.unstored
                if entry.heading.kind in EVENTS
            ]
        )

    def hand_back(self, money: int, who: str) -> Future[None]:
        return self.submit(lambda books: takings.hand_back(books, money, who))

    def collect(self, counted: int | None = None) -> Future[None]:
        def close_period(books: Books) -> None:
            venue = self._settings.venue
            takings.collect(books, venue.name, venue.share_percent, counted)
            self._store.backups.request("collection")

        return self.submit(close_period)

    def settle_recovery(self, approve: bool) -> Future[None]:
        def settle(books: Books) -> None:
            recovery.settle(books, approve)
            takings.follow_price(books, self._price)

        return self.submit(settle)

    def finish_setup(self) -> Future[None]:
        def remove_marker() -> None:
            with contextlib.suppress(OSError):
                (self._store.folder.path / paths.NEW_INSTALL_MARKER).unlink()

        self.submit(lambda books: books.set_counter("setup_finished", 1))
        return self._ask_disk(remove_marker)

    def note_switches_used(self, names: Iterable[str]) -> Future[None]:
        used = tuple(names)  # The caller may go on changing its collection.
        return self.submit(lambda books: books.note_switches_used(used))

    def _enter(self, batch: Batch) -> None:
        books, credited, tested = self._books, [], 0
        for payment in batch.payments:
            if not 0 <= payment.value <= _LARGEST_COIN:
                books.log_fault("rejected", _("A coin of an impossible value was reported"))
            elif batch.test:
                takings.add_uncredited(books, takings.TEST, payment, self._price)
                tested += 1
            else:
                takings.add(books, payment, self._price)
                credited.append((payment, books.credits))
        for fault in batch.faults:
            books.log_fault(*fault)
        for kind, payments in (
            (takings.DOUBTFUL, batch.doubtful),
            (takings.RETURNED, batch.returned),
        ):
            for payment in payments:
                if batch.test and payment.kind != "note":  # A test is where a bad wire is tried.
                    continue
                takings.add_uncredited(books, kind, payment, self._price)
        pulsed = {source.name for source in self._settings.inputs if not source.is_serial}
        for payment, _credits in credited:
            if payment.input in pulsed:  # More pulses may follow, and cannot be asked for again.
                books.set_label(_PULSING, f"{books.now()} {payment.input}")
                self._last_pulse = time.monotonic()
        if reached := batch.checkpoint:
            device = f"{reached.input}/{reached.serial}"
            books.checkpoints.put(StoredCheckpoint(device, *reached))
        # Last, as these are not undone with the books.
        self._coins_taken += len(credited)
        self._test_coins_taken += tested
        self._returns += len(batch.returned)
        self._unlogged_coins += credited
        self._entered.append(batch.id)

    def _tend(self, *, closing: bool) -> None:
        if self._last_pulse and (closing or time.monotonic() - self._last_pulse > _TRAIN_SECONDS):
            self._last_pulse = 0.0
            self._change(lambda books: books.labels.remove(_PULSING))

    def _publish(self) -> None:
        if self.opening:
            self._found_at_boot = _saved_game(self._books)
        if self._restores != self._store.restores:  # The backup may be from before a new price.
            self._restores = self._store.restores
            self.submit(lambda books: takings.follow_price(books, self._price))
        self._checkpoints = [Checkpoint(*row[1:]) for row in self._books.checkpoints.rows.values()]
        self.state = self._snapshot()
        while self._unlogged_coins and not self._books.ledger.unstored:
            payment, credits = self._unlogged_coins.popleft()
            value = payment.value or int(payment.token)
            log.event("coin", value=value, credits=credits, input=payment.input)

    def _snapshot(self) -> State:
        books, saved = self._books, self._found_at_boot
        still_open = saved and any(game.id == saved.play for game in books.unfinished_games())
        price, progress = takings.as_shown(books, self._price)
        if books.scores.rows != self._ranked:  # Ranking full tables takes a quarter of a frame.
            self._ranked, self._tables = dict(books.scores.rows), _high_scores(books)
        return State(
            credits=books.credits,
            progress=progress,
            price=price,
            unit=books.unit(books.currency),
            coins_taken=self._coins_taken,
            test_coins_taken=self._test_coins_taken,
            credits_gained=books.credits_gained,
            returns=self._returns,
            problem=self._store.problem,
            high_scores=self._tables,
            saved_game=saved if still_open and not self._store.restores else None,
            recovery=books.recovery,
            setup_finished=bool(books.counter("setup_finished")),
            plays=books.plays,
            inputs_heard=books.ledger.inputs_heard(),
            switches_last_used=MappingProxyType(dict(books.switches.rows.values())),
        )


def _note_boot(books: Books) -> None:
    boots = books.next_id("boots")  # A file that opens may yet refuse a write, and this finds out.
    if boots > 1 and not books.label("books_id"):  # Damage took it.
        books.set_label("books_id", os.urandom(8).hex())
    at, _space, source = books.label(_PULSING).partition(" ")
    if source:
        books.labels.remove(_PULSING)
        takings.note_gap(
            books,
            _(
                "Money may be missing: the cabinet stopped at {when}, in a payment on {input}",
                when=shown_time(int(at)),
                input=source,
            ),
        )


def _high_scores(books: Books) -> Mapping[tuple[str, str], tuple[Score, ...]]:
    tables = {(score.game, score.league) for score in books.scores.rows.values()}
    tables |= {(game, contests.DATED) for game, _league in tables}
    return MappingProxyType(HighScores({key: plays.high_scores(books, *key) for key in tables}))


def _saved_game(books: Books) -> SavedGame | None:
    if not (unfinished := books.unfinished_games()):
        return None
    latest = unfinished[-1]
    waiting = (_saved(books, game) for game in unfinished if game.id == latest.interrupts)
    return _saved(books, latest)._replace(waiting=next(waiting, None))


def _saved(books: Books, game: Game) -> SavedGame:
    replay = books.replays.rows.get(game.id)
    return SavedGame(game.id, replay.data if replay else b"", game.failures, plays.Run.of(game))
