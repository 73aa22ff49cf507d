"""The resolver: settle, clear, and again, under any clearing rule on any grid."""

from collections.abc import Callable
from typing import NamedTuple

from engine.field import Field
from engine.grid import Grid


class Step(NamedTuple):
    """What goes in one step of a chain."""

    cells: int  # mask of the coloured pieces
    garbage: int  # mask of the garbage that goes with them
    score: int
    attack: int  # in the game's own unit: black pieces, or energy
    largest: int  # the size of the largest group


# Given a settled field and the step's number, from 1: what goes, or None if nothing does.
ClearingRule = Callable[[Field, Grid, int], Step | None]


def resolve(field: Field, grid: Grid, rule: ClearingRule) -> tuple[list[Step], Field]:
    """The steps of a field's chain, and what remains."""
    steps: list[Step] = []
    field = field.settled()
    while step := rule(field, grid, len(steps) + 1):
        steps.append(step)
        field = field.without(step.cells | step.garbage).settled()
    return steps, field
