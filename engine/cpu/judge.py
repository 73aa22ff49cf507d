"""What a game tells the CPU about a position. Each game's folder has its own judge."""

from collections.abc import Generator
from typing import NamedTuple, Protocol, TypeVar

from engine.field import Field

_Result = TypeVar("_Result")

# Thinking that can be put down and taken up. It yields the effort of each small piece of work,
# in units of about a microsecond on a desktop, and returns its result.
Thought = Generator[int, None, _Result]


class Outlook(NamedTuple):
    """The state of the round, as a player can see it."""

    fighting: bool
    threat: int  # garbage waiting, in flight, or being gathered by the opponent's chain
    pieces: int  # in the player's own field
    ambition: int  # the chain that this player builds towards


class Judge(Protocol):
    def play(self, field: Field, added: int) -> Thought[tuple[int, Field]]:
        """Resolve a field to which these bits of `coloured` were added: the gain, and the rest."""

    def worth(self, field: Field) -> Thought[int]:
        """The promise of a field at rest, in the same unit as a gain."""
