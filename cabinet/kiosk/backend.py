"""The half of the kiosk that needs no screen. It starts first, so that coins count at once."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from cabinet import language, local_time, log, paths
from cabinet.cashier import Cashier
from cabinet.coins.door import Door
from cabinet.hardware import machine
from cabinet.hardware.panel.controls import Panel, ScanMode
from cabinet.hours import Hours, VenueClock
from cabinet.link.client import LinkClient
from cabinet.operator.access import Access, FirstBoot
from cabinet.operator.change_log import ChangeLog
from cabinet.operator.health import Health
from cabinet.records.records import Records
from cabinet.settings.store import SettingsStore
from cabinet.settings.table import Settings

if TYPE_CHECKING:
    from cabinet.operator.actions import Actions

_RESTORE_FOLDERS = paths.RESTORE_AGREED, paths.RESTORE_STAGED


class Backend:
    def __init__(
        self,
        config: Path,
        state: Path,
        clock: Callable[[], float] = time.monotonic,
        *,
        disk_patience: float | None = None,
        rescue: Path | None = None,
    ) -> None:
        if any(os.access(state / name, os.F_OK) for name in _RESTORE_FOLDERS):
            from cabinet.operator.backups.restore import finish_at_start

            finish_at_start(config, state)
        with ExitStack() as parts:  # They close in reverse: coins stop before the books do.
            self.store = parts.enter_context(closing(SettingsStore(config, state)))
            local_time.use(self.settings.hours.time_zone)  # The records may name a time at boot.
            language.use(self.settings.cabinet.language)
            self.clock = VenueClock(clock)
            self.hours = Hours(lambda: self.store.current, self.clock)
            self.clock.check()  # At once, so that the first coin pays the price of the hour.
            self.records = parts.enter_context(
                Records(
                    state,
                    self.hours.in_force(),
                    clock=self.clock.seconds,
                    time_known=lambda: bool(self.clock.set_by),
                    patience=disk_patience,
                    rescue=rescue,
                )
            )
            self.store.follow()
            self.panel = parts.enter_context(closing(Panel(clock, is_pi=machine.is_pi())))
            door = Door(self.records, self.panel.factory, self.panel.watch_usb)
            self.door = parts.enter_context(closing(door))
            self.cashier = Cashier(self.hours, self.records, self.door, self.panel)
            self.access = Access(state, self.records, clock)
            self.first_boot = FirstBoot(self.store, self.records, self.panel, self.access)
            self.health = Health(self.store, self.records, self.door, self.panel, self.hours)
            self._change_log = ChangeLog(self.records, self.access, clock)
            self.restart_wanted = threading.Event()
            self._schedules: frozenset[str] = frozenset()
            self._panel_mode = (ScanMode.ASSIGNED, False)
            self.apply_settings()
            self.cashier.tend_acceptor()
            self.link = parts.enter_context(closing(LinkClient(self.store, state, clock)))
            self._parts = parts.pop_all()

    @property
    def settings(self) -> Settings:
        return self.store.current

    @cached_property
    def actions(self) -> "Actions":
        from cabinet.operator.actions import Actions  # Start-up has no need of it.

        restart = self.restart_wanted.set
        return Actions(
            self.store, self.records, self.access, self.hours, self.clock, self._change_log, restart
        )

    def notices(self) -> list[str]:
        """For the attract screens."""
        return [*self.health.faults(), *self.first_boot.notices()]

    def apply_settings(self, scan_mode: ScanMode = ScanMode.ASSIGNED) -> None:
        """Pass on a change of the settings or the hour, once. Cheap when there is none."""
        changed = bool(self.store.changes)
        while self.store.changes:
            self._change_log.note_settings(*self.store.changes.popleft())
        self._change_log.tick()
        settings, panel_mode = self.settings, (scan_mode, self.panel.in_window)
        if changed or panel_mode != self._panel_mode:
            self._panel_mode = panel_mode
            self.panel.configure(settings, scan_mode)
        if changed:
            local_time.use(settings.hours.time_zone)
            language.use(settings.cabinet.language)
            self.door.configure(settings)
        self.clock.check_soon()
        if (schedules := self.hours.schedules) != self._schedules:
            self._schedules, changed = schedules, True
            log.event("hours", now=",".join(sorted(schedules)) or "normal")
        if changed:
            self.records.apply(self.hours.in_force())
        self.door.hardware.pin_factory = self.panel.factory

    def close(self) -> None:
        self._parts.close()
