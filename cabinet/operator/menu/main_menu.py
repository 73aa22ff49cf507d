"""The service menu's first page, and the short one of a home cabinet."""

from functools import partial
from itertools import accumulate

from cabinet.hours import lacks_zone
from cabinet.language import _
from cabinet.operator.menu.bookkeeping import Bookkeeping, ChangeHistory
from cabinet.operator.menu.clearing import Clearing, Restored, ScoreList
from cabinet.operator.menu.clock import choose_zone
from cabinet.operator.menu.collect import Collect
from cabinet.operator.menu.dip_switches import DipSwitches, dip_row, price_row
from cabinet.operator.menu.hardware import InputTest, LampPins, ScreenTest, SoundTest
from cabinet.operator.menu.health import HealthPage, run_doctor
from cabinet.operator.menu.hours import HoursPage, tonight_row
from cabinet.operator.menu.network import Network
from cabinet.operator.menu.owner_code import OwnerCode
from cabinet.operator.menu.page import Leave, Menu, MenuContext, Row
from cabinet.operator.menu.payments.listing import Payments, coin_test
from cabinet.operator.menu.prices import Prices
from cabinet.operator.menu.setup import WhichWayUp, language_row
from cabinet.operator.menu.usb_stick import Update, UsbStick
from cabinet.operator.menu.venue import Venue
from cabinet.operator.menu.view import ROW
from cabinet.operator.menu.wiring import PLAYERS_SWITCHES, WiringWizard
from cabinet.view import palette

_EXIT = Row(_("EXIT"), choose=lambda: Leave.MENU, open=True)


class _FirstPage(Menu):
    def __init__(self, context: MenuContext) -> None:
        super().__init__(context, _EXIT)

    def draw_body(self) -> None:
        if (faults := self.context.health.faults()) and not self.refusal:
            self.draw_rows()
            self.view.footnote(faults[0], palette.ORANGE, most_lines=3)
        else:
            super().draw_body()


class HomeMenu(_FirstPage):
    title = _("MENU")
    keys = _("STICK: MOVE, CHANGE    A: CHOOSE    B: EXIT")

    def rows(self) -> list[Row]:
        keys = (
            "sound.volume",
            "game.difficulty",
            "game.series_length",
            "game.games",
            "display.rotate",
        )
        teach = partial(WiringWizard, steps=PLAYERS_SWITCHES)
        return [
            *(dip_row(self, key) for key in keys),
            language_row(self),
            self.link(_("TEACH THE CONTROLS"), teach, _("For any pins, or a USB panel.")),
            self.link(_("DELETE A HIGH SCORE"), ScoreList),
            self.link(_("ADVANCED"), MainMenu, _("Tests, updates and all the rest."), open=True),
        ]


class MainMenu(_FirstPage):
    """One list, in groups. Only the cursor's group is unfolded, so that all of it fits."""

    title = _("SERVICE MENU")

    def groups(self) -> dict[str, list[Row]]:
        return {
            _("EVERYDAY"): self._everyday(),
            _("SETTINGS"): self._settings(),
            _("TESTS"): self._tests(),
            # Translators: looking after the cabinet: backups, updates and clearing.
            _("UPKEEP"): self._upkeep(),
            _("ADVANCED"): self._advanced(),
        }

    def _everyday(self) -> list[Row]:
        link, settings, rows = self.link, self.context.settings, []
        if self.context.records.state.recovery:
            rows.append(link(_("RESTORED RECORDS"), Restored, _("A balance awaits your word.")))
        if lacks_zone(settings):
            rows.append(Row(_("CHOOSE THE TIME ZONE"), choose=partial(choose_zone, self)))
        return [
            *rows,
            link(_("BOOKKEEPING"), Bookkeeping, _("Takings, plays and faults."), open=True),
            *([] if settings.cabinet.home and settings.money.free_play else [price_row(self)]),
            dip_row(self, "game.series_length"),
            dip_row(self, "sound.volume"),
            *([] if settings.money.free_play else [tonight_row(self)]),
            link(_("COLLECT"), Collect, _("Empty the cash boxes."), open=True),
        ]

    def _settings(self) -> list[Row]:
        link = self.link
        return [
            link(_("PAYMENTS"), Payments, _("Add, test and remove ways to pay."), open=True),
            link(_("PRICES"), Prices, _("A currency, and prices in money.")),
            link(_("HOURS"), HoursPage, _("A happy hour, closed, free play and quiet.")),
            link(_("SHARE AND SIGN"), Venue, _("The venue's share and sign, and the names.")),
            link(_("OWNER'S CODE"), OwnerCode, _("Let staff in, and keep the prices yours.")),
            link(_("DIP SWITCHES"), DipSwitches, _("Free play, difficulty, picture and more.")),
            language_row(self),
        ]

    def _tests(self) -> list[Row]:
        link = partial(self.link, open=True)
        coins = link(_("COIN TEST"), coin_test, _("Try money in each input. It gives no credit."))
        return [
            link(_("INPUT TEST"), InputTest, _("See each switch work.")),
            *([coins] if self.context.settings.inputs else []),
            link(_("SCREEN TEST"), ScreenTest, _("Colour bars, grid and white.")),
            link(_("SOUND TEST"), SoundTest, _("Choose the output and hear each sound.")),
            Row(_("DOCTOR"), "", _("Check this machine."), partial(run_doctor, self), open=True),
            link(_("VERSION AND HEALTH"), HealthPage, _("Frame times, temperature and storage.")),
        ]

    def _upkeep(self) -> list[Row]:
        link = self.link
        return [
            link(_("USB STICK"), UsbStick, _("Save, restore, or take settings."), open=True),
            link(_("UPDATE"), Update, _("Install a new version from a stick.")),
            link(_("NETWORK"), Network, _("Wi-Fi, and the link to the office."), open=True),
            link(_("CLEAR AND RESET"), Clearing, _("Credits, high scores and factory settings.")),
            link(_("SET-UP"), WhichWayUp, _("The first questions again, and home or venue.")),
        ]

    def _advanced(self) -> list[Row]:
        link, named = self.link, partial(InputTest, names_wires=True)
        return [
            link(_("WIRING WIZARD"), WiringWizard, _("Teach the cabinet its pins or USB panel.")),
            link(_("PINS AND KEYS"), named, _("Where each switch is wired."), open=True),
            link(_("LAMPS"), LampPins, _("Pins for lamps in the START buttons and coin slot.")),
            link(_("CHANGES"), ChangeHistory, _("Every change of settings, and what it was.")),
            dip_row(self, "display.output"),
        ]

    def rows(self) -> list[Row]:
        return [row for rows in self.groups().values() for row in rows]

    def jump(self) -> int:
        firsts = accumulate(map(len, self.groups().values()))
        return next((first for first in firsts if first > self.cursor), 0)

    def draw(self) -> None:
        if self.all_rows()[self.cursor].adjust:
            self.keys = _("LEFT, RIGHT: CHANGE    B: EXIT")
        else:
            self.keys = _("LEFT: NEXT GROUP    A OR RIGHT: CHOOSE    B: EXIT")
        super().draw()

    def draw_rows(self) -> Row:
        under_cursor, first, lines = _EXIT, 0, []
        for name, rows in self.groups().items():
            opened = first <= self.cursor < first + len(rows)
            under_cursor = rows[self.cursor - first] if opened else under_cursor
            contents = [] if opened else [row.label for row in rows]
            lines.append(partial(self.view.group, name=name, contents=contents))
            for number, row in enumerate(rows if opened else (), first):
                lines.append(
                    partial(self.draw_row, row=row, chosen=number == self.cursor, indent=20)
                )
            first += len(rows)
        lines.append(partial(self.draw_row, row=_EXIT, chosen=self.cursor == first))
        for number, draw in enumerate(lines[: self.most_rows]):  # Only folded groups are left out.
            draw(self.top + 4 + number * ROW)
        return under_cursor
