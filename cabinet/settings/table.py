"""The one table of settings. The file check, service menu, command line and manual come from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple, TypeVar

from cabinet.settings.kinds import Kind, ListOf, OneOf, OnOff, Pattern, Text, Whole

_T = TypeVar("_T")
_OFF_ON = (False, True)
PROTOCOLS = ("none", "dg600f", "cctalk", "line", "pulse")
BAUD_RATES = (0, 1200, 2400, 4800, 9600, 19200, 38400, 57600, 115200)


def _setting(default: _T, kind: Kind, help: str, dip: Sequence[object] = ()) -> _T:
    return field(default=default, metadata={"kind": kind, "help": help, "dip": dip})


def _dip_number(default: int, low: int, high: int, help: str) -> int:
    return _setting(default, Whole(low, high), help, range(low, high + 1))


def _dip_choice(default: _T, choices: tuple[int | str, ...], help: str) -> _T:
    return _setting(default, OneOf(choices), help, choices)


def _dip_switch(default: bool, help: str) -> bool:
    return _setting(default, OnOff(), help, _OFF_ON)


def _pin(default: int | None, help: str) -> int | None:
    return _setting(default, Whole(0, 27, optional=True), help)


def _usb(default: str, help: str) -> str:
    kind = Text(
        'an input such as "key 103", "usb-1.2/input0 key 288" or "axis 0-", or "" for none',
        r"(?i)(?:(?:\S+ )?(?:key [0-9]{1,3}|axis [0-9]{1,2}[+-]))?",
    )
    return _setting(default, kind, help)


class _Values:
    """Written once here, since `dataclass` would compile them for each section at every start."""

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({vars(self)})"


@dataclass(frozen=True, eq=False, repr=False)
class MoneySettings(_Values):
    """What a game costs."""

    coins_per_credit: int = _dip_number(1, 1, 9, "The price, in coins.")
    credits_granted: int = _dip_number(1, 1, 9, "Credits given each time that price is met.")
    bonus_every: int = _dip_number(
        0, 0, 99, "One extra credit for each N bought before a start; 0 is off."
    )
    free_play: bool = _dip_switch(False, "Games cost nothing, and the balance is left alone.")
    versus_credits: int = _dip_number(2, 1, 2, "The price of either two-player mode.")
    max_credits: int = _dip_number(
        9, 1, 99, "Coins are refused from this balance up. At least versus_credits."
    )


@dataclass(frozen=True, eq=False, repr=False)
class GameSettings(_Values):
    """What is played, and how hard it is."""

    series_length: int = _dip_choice(3, (1, 3, 5, 7), "A match is the best of this many rounds.")
    difficulty: int = _dip_number(4, 1, 8, "Solo fall speed and CPU strength.")
    games: tuple[str, ...] = _setting(
        ("stars", "hex"),
        ListOf(OneOf(("stars", "hex")), may_be_empty=False),
        "The games on offer, in order.",
        (("stars", "hex"), ("hex", "stars"), ("stars",), ("hex",)),
    )
    two_player_solo: bool = _dip_switch(True, "Offer two solo games of Twin Stars side by side.")
    stall_guard: bool = _dip_switch(True, "Place a pair that has rested for 10 s in all.")


@dataclass(frozen=True, eq=False, repr=False)
class DisplaySettings(_Values):
    """The picture."""

    output: str = _setting(
        "auto",
        OneOf(("auto", "kms", "fbdev", "window", "none")),
        "Where the picture goes.",
        ("auto", "kms", "fbdev"),  # The others would leave a cabinet dark.
    )
    rotate: int = _dip_choice(0, (0, 90, 180, 270), "Turn the picture clockwise, in degrees.")
    reduce_flashing: bool = _dip_switch(False, "No blinking or shaking, and fewer sparks.")


@dataclass(frozen=True, eq=False, repr=False)
class SoundSettings(_Values):
    """The speaker."""

    volume: int = _dip_number(7, 0, 10, "0 is silent.")
    demo_sound: bool = _dip_switch(True, "Play sound in attract mode.")
    device: str = _setting(
        "", Text("a sound output's name"), "The sound output; empty is the system's default."
    )


@dataclass(frozen=True, eq=False, repr=False)
class AcceptorSettings(_Values):
    """The coin acceptor."""

    protocol: str = _setting("none", OneOf(PROTOCOLS), "The kind of coin acceptor.")
    port: str = _setting(
        "/dev/serial0", Text("a serial port's path", r"[^\x00-\x1f]{1,250}"), "Its serial port."
    )
    coin_value: int = _setting(
        0,
        Whole(0, 1_000_000),
        "What one coin of the price is worth in the acceptor's unit; 0: each coin counts as one.",
    )
    accept: tuple[int, ...] = _setting(
        (),
        ListOf(Whole(1, 1_000_000), may_be_empty=True),
        "The values to take; empty takes every well-formed one.",
    )
    baud: int = _setting(
        0,
        OneOf(BAUD_RATES),
        "Line speed; 0 is 4800 for dg600f, else 9600.",
    )
    frame: int = _setting(
        3, OneOf((1, 2, 3)), "dg600f: bytes a coin (parameter A4). 1 needs an accept list."
    )
    address: int = _setting(2, Whole(2, 255), "cctalk: the acceptor's address.")
    pattern: str = _setting(
        r"COIN (\d+)",
        Pattern(),
        "line: must match a whole line. Its first group is the value; with none, it is one coin.",
    )
    pulse_value: int = _setting(1, Whole(1, 1_000_000), "pulse: what each pulse is worth.")
    pulse_min_ms: int = _setting(10, Whole(1, 1000), "pulse: anything shorter is static.")
    pulse_max_ms: int = _setting(250, Whole(1, 5000), "pulse: anything longer is a jam.")


@dataclass(frozen=True, eq=False, repr=False)
class PinSettings(_Values):
    """BCM numbers."""

    p1_up: int | None = _pin(4, "Player 1 up.")
    p1_down: int | None = _pin(17, "Player 1 down.")
    p1_left: int | None = _pin(27, "Player 1 left.")
    p1_right: int | None = _pin(22, "Player 1 right.")
    p1_a: int | None = _pin(25, "Player 1 A.")
    p1_b: int | None = _pin(24, "Player 1 B.")
    p1_start: int | None = _pin(10, "Player 1 START.")
    p2_up: int | None = _pin(11, "Player 2 up.")
    p2_down: int | None = _pin(5, "Player 2 down.")
    p2_left: int | None = _pin(6, "Player 2 left.")
    p2_right: int | None = _pin(13, "Player 2 right.")
    p2_a: int | None = _pin(21, "Player 2 A.")
    p2_b: int | None = _pin(20, "Player 2 B.")
    p2_start: int | None = _pin(19, "Player 2 START.")
    test: int | None = _pin(7, "Opens the service menu.")
    service: int | None = _pin(8, "Gives one service credit.")
    pulse: int | None = _pin(None, "Coin input, for the pulse protocol.")
    lockout: int | None = _pin(None, "Output, high only while coins are welcome.")
    meter: int | None = _pin(None, "Output, one pulse a coin for a mechanical meter.")


@dataclass(frozen=True, eq=False, repr=False)
class UsbSettings(_Values):
    """Linux input codes. The defaults are MAME's keys, which keyboard encoders send."""

    enabled: bool = _setting(False, OnOff(), "Read a USB joystick or keyboard encoder too.")
    keyboard_credits: bool = _setting(
        False, OnOff(), "Let a keyboard's coin, service and test keys work on a cabinet."
    )
    p1_up: str = _usb("key 103", "Player 1 up.")
    p1_down: str = _usb("key 108", "Player 1 down.")
    p1_left: str = _usb("key 105", "Player 1 left.")
    p1_right: str = _usb("key 106", "Player 1 right.")
    p1_a: str = _usb("key 29", "Player 1 A.")
    p1_b: str = _usb("key 56", "Player 1 B.")
    p1_start: str = _usb("key 2", "Player 1 START.")
    p2_up: str = _usb("key 19", "Player 2 up.")
    p2_down: str = _usb("key 33", "Player 2 down.")
    p2_left: str = _usb("key 32", "Player 2 left.")
    p2_right: str = _usb("key 34", "Player 2 right.")
    p2_a: str = _usb("key 30", "Player 2 A.")
    p2_b: str = _usb("key 31", "Player 2 B.")
    p2_start: str = _usb("key 3", "Player 2 START.")
    test: str = _usb("key 60", "Opens the service menu.")
    service: str = _usb("key 10", "Gives one service credit.")
    coin: str = _usb("key 6", "A coin switch wired to the encoder.")


@dataclass(frozen=True, eq=False, repr=False)
class CabinetSettings(_Values):
    """This cabinet among others."""

    name: str = _setting(
        "", Text("text on one line"), "Names this cabinet in reports; empty is the host name."
    )


@dataclass(frozen=True, eq=False, repr=False)
class Settings(_Values):
    """Every section of the file."""

    money: MoneySettings = field(default_factory=MoneySettings)
    game: GameSettings = field(default_factory=GameSettings)
    display: DisplaySettings = field(default_factory=DisplaySettings)
    sound: SoundSettings = field(default_factory=SoundSettings)
    acceptor: AcceptorSettings = field(default_factory=AcceptorSettings)
    pins: PinSettings = field(default_factory=PinSettings)
    usb: UsbSettings = field(default_factory=UsbSettings)
    cabinet: CabinetSettings = field(default_factory=CabinetSettings)

    def get(self, key: str) -> Any:
        section, name = key.split(".")
        return getattr(getattr(self, section), name)

    def changed(self, values: Mapping[str, object]) -> "Settings":
        """A copy with these dotted keys set to clean values."""
        settings = self
        for key, value in values.items():
            section, name = key.split(".")
            changed_section = replace(getattr(settings, section), **{name: value})
            settings = replace(settings, **{section: changed_section})
        return settings


class Setting(NamedTuple):
    section: str
    name: str
    default: object
    kind: Kind
    help: str
    dip: Sequence[object]  # The values in DIP-switch order; empty if it has no switches.

    @property
    def key(self) -> str:
        return f"{self.section}.{self.name}"


DEFAULTS = Settings()
SECTIONS = tuple(section.name for section in fields(Settings))
TABLE = {
    f"{section}.{entry.name}": Setting(section, entry.name, entry.default, **entry.metadata)
    for section in SECTIONS
    for entry in fields(getattr(DEFAULTS, section))
}
