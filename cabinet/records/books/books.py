"""The books in memory. Every change is made here first, and then written by the store."""

import json
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from datetime import date
from typing import Any, TypeVar

from cabinet import language, local_time, log
from cabinet.records.books import ledger, pricing, tables
from cabinet.records.books.ledger import ALL_TIME, NOTHING, Amounts, Heading, Ledger, LedgerEntry
from cabinet.records.books.tables import Counter, Label, Table
from cabinet.records.books.units import MoneyUnit
from cabinet.settings.amounts import decimals

FAULTS_KEPT = 200
# Each counter that numbers the rows of a table.
NUMBERED = {"last_play": "games", "last_fault": "faults", "last_change": "changes"}
_LONGEST_TEXT = 200
_T = TypeVar("_T")
_ONCE = Amounts(times=1)
_CONTAINERS = dict, list, set


class Books:
    """Of bounded size however long the cabinet has run. For one thread at a time."""

    def __init__(
        self, clock: Callable[[], float], time_known: Callable[[], bool] = lambda: False
    ) -> None:
        self.clock, self.time_known = clock, time_known
        self.ledger = Ledger()
        self.counters = Table("counters", Counter)
        self.switches = Table("switches", Counter)  # The count of plays when each was last used.
        self.games = Table("games", tables.Game)
        self.replays = Table("replays", tables.StoredReplay)  # Finished games' stay on disk only.
        self.scores = Table("scores", tables.Score)
        self.faults = Table("faults", tables.LoggedFault)
        self.checkpoints = Table("checkpoints", tables.StoredCheckpoint)
        self.recoveries = Table("recoveries", tables.Recovery)
        self.labels = Table("labels", Label)
        self.alerts = Table("alerts", tables.OpenFault)
        self.changes = Table("changes", tables.SettingChange)
        self.settings = Table("settings", tables.SeenSetting)
        self.collections = Table("collections", tables.Collection)
        # Every table above is stored, checked and backed up. `schema.py` must create it.
        self.tables: list[Table[Any]] = [t for t in vars(self).values() if isinstance(t, Table)]
        self.credits_gained = 0  # Since the process started.

    def copy(self) -> "Books":
        """The books as they stand, which no later change touches."""
        twin = copy(self)
        twin.ledger, twin.tables = _copy_of(self.ledger), list(map(_copy_of, self.tables))
        vars(twin).update((table.name, table) for table in twin.tables)
        periods = twin.ledger.periods
        for number in ALL_TIME, max(periods):
            periods[number] = periods[number]._replace(totals=dict(periods[number].totals))
        return twin

    def now(self) -> int:
        return int(self.clock())

    def known_time(self) -> int | None:
        return now if self.time_known() and 0 <= (now := self.now()) < ledger.LAST_TIME else None

    def today(self) -> date | None:
        """By the venue's zone. None while the time is not known."""
        return None if (now := self.known_time()) is None else local_time.at(now).date()

    @property
    def credits(self) -> int:
        return self.ledger.balance.credits

    @property
    def plays(self) -> int:
        return self.ledger.times("start")

    @property
    def progress(self) -> pricing.Progress:
        balance = self.ledger.balance
        return pricing.Progress(
            balance.loose_coins,
            balance.loose_money,
            self.counter("streak"),
            self.counter("converted"),
        )

    @property
    def currency(self) -> str:
        """The one that the kiosk last ran with, and so the one that the part-paid money is in."""
        return self.label("currency")

    def unit(self, currency: str) -> MoneyUnit:
        """A currency keeps the decimals that it was first booked with."""
        return MoneyUnit(currency, int(self.label(f"decimals_{currency}") or decimals(currency)))

    @property
    def recovery(self) -> tables.Recovery | None:
        return next(iter(self.recoveries.rows.values()), None)

    @property
    def has_unstored(self) -> bool:
        return bool(self.ledger.unstored) or any(table.unstored for table in self.tables)

    def mark_stored(self, written: Mapping[str, Mapping[Any, Any]]) -> None:
        """The entries being written are on disk, and so are these rows of these tables."""
        self.ledger.end_write(stored=True)
        for table in self.tables:
            table.mark_stored(written.get(table.name, {}))
        wanted = {game.id for game in self.unfinished_games()} | self.replays.unstored.keys()
        self.replays.rows = {play: row for play, row in self.replays.rows.items() if play in wanted}

    def unfinished_games(self) -> list[tables.Game]:
        return sorted(game for game in self.games.rows.values() if not game.finished)

    def counter(self, name: str) -> int:
        return self.counters.rows.get(name, Counter(name, 0)).value

    def set_counter(self, name: str, value: int) -> None:
        self.counters.put(Counter(name, value))

    def label(self, name: str) -> str:
        return self.labels.rows.get(name, Label(name, "")).value

    def set_label(self, name: str, value: str) -> None:
        self.labels.put(Label(name, value))

    def next_id(self, counter: str) -> int:
        self.set_counter(counter, self.counter(counter) + 1)
        return self.counter(counter)

    def post(self, kind: str, subject: str = "", amounts: Amounts = NOTHING, **more: str) -> None:
        """`more` is the rest of the `Heading`."""
        at = self.known_time()
        heading = Heading(kind, subject, **more, undated=int(at is None))
        self.ledger.post(LedgerEntry(at or self.now(), heading, amounts.plus(_ONCE)))
        if code := heading.currency:
            self.set_label(f"decimals_{code}", str(self.unit(code).decimals))
        self.credits_gained += max(0, amounts.credits)

    def post_start(self, subject: str, price: int, *, won: bool = False) -> None:
        """A game that was `won`, as by a challenger, costs nothing and yet is not a free play."""
        self.post("start", subject, Amounts(spent=price))
        if not (price or won):
            self.post("free")
        self._end_run_of_payments()

    def clear_credits(self, kind: str = "clear") -> None:
        progress = self.progress
        amounts = Amounts(
            cleared=self.credits, loose_coins=-progress.coins, loose_money=-progress.money
        )
        self.post(kind, amounts=amounts)
        self._end_run_of_payments()

    def note_switches_used(self, names: Iterable[str]) -> None:
        for name in names:
            self.switches.put(Counter(name, self.plays))

    def log_fault(self, kind: str, detail: str) -> None:
        log.event("fault", kind=_one_line(kind), detail=_one_line(detail))
        self.book_fault(kind, detail)

    def book_fault(self, kind: str, detail: str) -> None:
        """A repeat of the latest fault is counted, so that it cannot push the others out."""
        is_plain = not isinstance(detail, language.Phrase) or detail != _one_line(detail)
        details = "" if is_plain else json.dumps(language.pack(detail))
        kind, detail = _one_line(kind), _one_line(detail)
        self.post("fault", kind)
        latest = max(self.faults.rows.values(), default=None)
        if latest and (latest.kind, latest.detail) == (kind, detail):
            self.faults.put(latest._replace(at=self.now(), times=latest.times + 1))
            return
        number = self.next_id("last_fault")
        self.faults.put(tables.LoggedFault(number, self.now(), kind, detail, 1, details))
        for old in sorted(self.faults.rows)[:-FAULTS_KEPT]:
            self.faults.remove(old)

    def set_open_faults(self, faults: Mapping[str, tuple[str, str]]) -> None:
        """By source, the kind and detail of each. One that was already open keeps its time."""
        for source in self.alerts.rows.keys() - faults.keys():
            self.alerts.remove(source)
        for source, (kind, detail) in faults.items():
            known = self.alerts.rows.get(source)
            since = known.since if known and known.kind == kind else self.now()
            self.alerts.put(tables.OpenFault(source, kind, _one_line(detail), since))

    def _end_run_of_payments(self) -> None:
        self.set_counter("streak", 0)
        self.set_counter("converted", 0)


def _one_line(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text[:_LONGEST_TEXT])


def _copy_of(part: _T) -> _T:
    """Every job pays for this, and `copy` would take three times as long."""
    twin = object.__new__(type(part))
    for name, value in vars(part).items():
        setattr(twin, name, value.copy() if isinstance(value, _CONTAINERS) else value)
    return twin
