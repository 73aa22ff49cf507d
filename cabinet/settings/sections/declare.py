"""How a section declares its keys."""

from collections.abc import Sequence
from dataclasses import MISSING, FrozenInstanceError, dataclass, field, fields
from typing import TypeVar, dataclass_transform

from cabinet.settings.kinds import Kind, OneOf, OnOff, Whole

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

    def __init__(self, **values: object) -> None:
        for entry in fields(self):  # type: ignore[arg-type]
            make = entry.default_factory
            if entry.name in values or make is MISSING:
                vars(self)[entry.name] = values.pop(entry.name, entry.default)
            else:
                vars(self)[entry.name] = make()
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
