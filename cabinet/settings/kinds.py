"""How a section declares its keys, and the kinds of value that read what people type."""

import re
from collections.abc import Collection, Sequence
from dataclasses import MISSING, FrozenInstanceError, dataclass, field, fields
from typing import NamedTuple, Protocol, TypeVar, dataclass_transform


class SecretError(ValueError):
    """What was typed is wrong, and must not be repeated in the message or the log."""


class Kind(Protocol):
    @property
    def allowed(self) -> str:
        """What may be written, in words."""

    def read(self, typed: object) -> object:
        """The clean value for what was typed. Raises ValueError if there is none."""


def _tidy(typed: object) -> object:
    """Treat `"2"` and `2.0` as 2, and words alike in any case."""
    if isinstance(typed, str):
        word = typed.strip().lower()
        return int(word) if re.fullmatch(r"[+-]?[0-9]{1,12}", word) else word
    if isinstance(typed, float) and typed.is_integer():
        return int(typed)
    return typed


class Whole(NamedTuple):
    low: int
    high: int
    optional: bool = False

    @property
    def allowed(self) -> str:
        unset = ', or "none"' if self.optional else ""
        return f"a whole number from {self.low} to {self.high}{unset}"

    def read(self, typed: object) -> int | None:
        value = _tidy(typed)
        if self.optional and value in ("none", "", None):
            return None
        if type(value) is not int or not self.low <= value <= self.high:
            raise ValueError
        return value


class MinorUnits(NamedTuple):
    """Money as an acceptor counts it. `1.00` would be one cent here, so it is refused."""

    low: int
    high: int

    @property
    def allowed(self) -> str:
        return f"{Whole(*self).allowed}, in minor units such as cents"

    def read(self, typed: object) -> int | None:
        if isinstance(typed, float) or (isinstance(typed, str) and re.search("[.,]", typed)):
            raise ValueError("no decimal point or comma: write 100 for a coin of 1.00")
        return Whole(*self).read(typed)


class OneOf(NamedTuple):
    choices: Collection[int | str]

    @property
    def allowed(self) -> str:
        *first, last = map(str, self.choices)
        return f"{', '.join(first)} or {last}"

    def read(self, typed: object) -> object:
        value = _tidy(typed)
        if isinstance(value, bool) or value not in tuple(self.choices):
            raise ValueError
        return value


class OnOff:
    allowed = "true or false (or on, off, yes, no)"

    def read(self, typed: object) -> bool:
        value = _tidy(typed)
        if value in (True, "true", "on", "yes"):
            return True
        if value in (False, "false", "off", "no"):
            return False
        raise ValueError


class Text(NamedTuple):
    allowed: str
    form: str = r"[^\x00-\x1f]{0,200}"

    def read(self, typed: object) -> str:
        if type(typed) is int:
            typed = str(typed)
        if not isinstance(typed, str) or not re.fullmatch(self.form, typed.strip()):
            raise ValueError
        typed.encode()  # Raises for bytes from a terminal that is not UTF-8.
        return typed.strip()


USB_INPUT = Text(
    'an input such as "key 103", "usb-1.2/input0 key 288" or "axis 0-", or "" for none',
    r"(?i)(?:(?:\S+ )?(?:key [0-9]{1,3}|axis [0-9]{1,2}[+-]))?",
)


class Pattern:
    allowed = "a regular expression of up to 200 characters"

    def read(self, typed: object) -> str:
        if not isinstance(typed, str) or not 0 < len(typed) <= 200:
            raise ValueError
        try:
            re.compile(typed)
        except (re.error, OverflowError) as error:
            raise ValueError(error) from None
        # Such as (\w+ ?)+, which can take minutes over one line and would freeze the picture.
        if re.search(r"\)[+*{]", re.sub(r"\\.|\[[^\]]*\]", "x", typed)):
            raise ValueError("a group may not be repeated")
        typed.encode()
        return typed


class ListOf(NamedTuple):
    item: Kind
    may_be_empty: bool

    @property
    def allowed(self) -> str:
        return f"a {'' if self.may_be_empty else 'non-empty '}list, each {self.item.allowed}"

    def read(self, typed: object) -> tuple[object, ...]:
        if isinstance(typed, str):
            typed = re.findall(r"""[^\s,\[\]"']+""", typed)
        items = typed if isinstance(typed, list | tuple) else [typed]
        if not items and not self.may_be_empty:
            raise ValueError
        return tuple(dict.fromkeys(self.item.read(item) for item in items))


_T = TypeVar("_T")
_OFF_ON = (False, True)


def setting(default: _T, kind: Kind, help: str, dip: Sequence[object] = ()) -> _T:
    return field(default=default, metadata={"kind": kind, "help": help, "dip": dip})


def dip_number(default: int, low: int, high: int, help: str) -> int:
    return setting(default, Whole(low, high), help, range(low, high + 1))


def dip_choice(default: _T, choices: tuple[int | str, ...], help: str) -> _T:
    return setting(default, OneOf(choices), help, choices)


def dip_switch(default: bool, help: str) -> bool:
    return setting(default, OnOff(), help, _OFF_ON)


@dataclass_transform(frozen_default=True)
class Section:
    """A frozen dataclass, with its methods written once here and not compiled at every start."""

    def __init_subclass__(cls) -> None:
        dataclass(cls, init=False, repr=False, eq=False)

    def __init__(self, *in_order: object, **values: object) -> None:
        entries = fields(self)  # type: ignore[arg-type]
        for place, value in enumerate(in_order):
            vars(self)[entries[place].name] = value
        for entry in entries[len(in_order) :]:
            if entry.name in values or entry.default is not MISSING:
                vars(self)[entry.name] = values.pop(entry.name, entry.default)
            elif entry.default_factory is not MISSING:
                vars(self)[entry.name] = entry.default_factory()
            else:
                raise TypeError(f"{type(self).__name__} needs {entry.name}")
        if values:
            raise TypeError(f"{type(self).__name__} has no {', '.join(values)}")

    def __setattr__(self, name: str, value: object) -> None:
        raise FrozenInstanceError(name)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({vars(self)})"
