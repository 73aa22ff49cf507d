"""The bitboard resolver against a plain one."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import notation
from engine.chain import resolve
from engine.games import GAMES
from engine.grid import HEXAGONAL, SQUARE
from engine.rng import Rng
from tests.engine import plain_resolver as plain

STARS_PALETTES = ["rrrRgggG#.", "rrrrrrR", "rRgGbByYcCpP#.", "ccCppP###", "rrrgggbbbRGB"]
HEX_PALETTES = ["rgby", "rgby#.", "rg", "rgb#", "rrrrrrg", "ycp.."]
VARIANTS = {
    "stars": ("stars", GAMES["stars"].grid, STARS_PALETTES, plain.stars_step, plain.sides),
    "hex": ("hex", HEXAGONAL, HEX_PALETTES, plain.hex_step, plain.six),
    "hex on squares": ("hex", SQUARE, HEX_PALETTES, plain.hex_step, plain.sides),
}


@pytest.mark.parametrize("variant", VARIANTS)
@settings(max_examples=300)
@given(data=st.data())
def test_bitboards_agree_with_a_plain_resolver(variant, data):
    game, grid, palettes, plain_step, neighbours = VARIANTS[variant]
    palette = data.draw(st.sampled_from(palettes))
    height = grid.capacity - data.draw(st.integers(0, grid.capacity - 1))
    dice = Rng(data.draw(st.integers(0, 1 << 32)))
    rows = [
        "".join(palette[dice.below(len(palette))] for _ in range(grid.columns))
        for _ in range(height)
    ]
    steps, rest = resolve(notation.parse(rows, grid), grid, GAMES[game].rule)
    counts = [(s.cells.bit_count(), s.garbage.bit_count(), s.score, s.attack) for s in steps]
    assert (counts, notation.draw(rest, grid)) == plain.resolve(rows, plain_step, neighbours)


def test_falls_lead_from_a_field_to_its_settled_form():
    field = notation.parse(["R#....", "......", "g...b.", "......"], SQUARE)
    moves = {(fall.column, fall.from_row, fall.to_row) for fall in field.falls()}
    assert moves == {(0, 1, 0), (0, 3, 1), (1, 3, 0), (4, 1, 0)}
    for column, from_row, to_row, piece in field.falls():
        assert field.at(column, from_row) == field.settled().at(column, to_row) == piece
    assert field.at(5, 0) is None
