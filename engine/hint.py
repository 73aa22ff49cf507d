"""What a falling pair would clear, to show a beginner. Nothing here changes the game."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.cpu.search import open_columns, placings
from engine.field import Field, Placed
from engine.session import Session


class Hint(NamedTuple):
    landing: tuple[Placed, ...]  # the pair's halves
    cleared: tuple[Placed, ...]  # the coloured pieces that go in the first step


def would_clear(session: Session, side: int) -> tuple[Placed, ...]:
    """The coloured pieces, its own included, that go at once if the pair falls from here."""
    board = session.boards[side]
    if board is None or board.pair is None:
        return ()
    field = board.field
    for column, row, piece in board.landing():
        field = field.put(column, row, piece)
    return _first_to_go(session, field)


def best_clear(session: Session, side: int) -> Hint | None:
    """Where the pair would clear most, if anywhere."""
    return [None, *search(session, side)][-1]


def search(session: Session, side: int) -> Iterator[Hint | None]:
    """Tries one spot at a time, and gives the best so far."""
    board = session.boards[side]
    if board is None or (pair := board.pair) is None:
        return
    columns = open_columns(board.grid, lambda column: pair.floors[column] <= pair.height)
    before, best = board.field, None
    for _, field, _ in placings(before, board.grid, pair.pieces, columns):
        cleared = _first_to_go(session, field)
        if len(cleared) > len(best.cleared if best else ()):
            best = Hint(tuple(field.pieces(field.filled ^ before.filled)), cleared)
        yield best


def _first_to_go(session: Session, field: Field) -> tuple[Placed, ...]:
    step = session.game.rule(field, session.game.grid, 1)
    return tuple(field.pieces(step.cells)) if step else ()
