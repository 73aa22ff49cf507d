"""How a pair answers the controls, in both games."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import events
from engine.controls import ALL, DOWN, LEFT, RIGHT, A, B
from engine.rng import Rng
from tests.engine.playing import Table, tower

both_games = pytest.mark.parametrize("game", ["stars", "hex"])


@both_games
def test_a_one_tick_tap_moves_the_pair_in_that_tick(game):
    table = Table(game)
    column = table.pair.column
    table.hold(RIGHT)
    assert table.pair.column == column + 1


def test_a_held_direction_repeats_after_8_ticks_then_every_2():
    table = Table("stars")
    assert [table.until_event(events.Moved, RIGHT) for _ in range(3)] == [1, 8, 2]


@both_games
def test_left_with_right_moves_nothing(game):
    table = Table(game)
    table.hold(LEFT | RIGHT, ticks=30)
    assert not table.seen(events.Moved)


@both_games
def test_down_gives_two_ticks_a_row(game):
    table = Table(game)
    height = table.pair.height
    table.hold(DOWN, ticks=10)
    assert height - table.pair.height == 2 * 5


@pytest.mark.parametrize(("game", "turns"), [("stars", 4), ("hex", 6)])
def test_the_buttons_turn_each_way_once_a_press(game, turns):
    table = Table(game)
    table.hold(A, ticks=30)
    assert table.pair.turn == turns - 1
    seen = []
    for _ in range(turns):
        table.tap(B)
        seen.append(table.pair.turn)
    assert seen == list(range(turns))


@both_games
def test_a_turn_into_the_wall_pushes_the_pair_clear(game):
    table = Table(game)
    table.hold(LEFT, ticks=20)
    table.tap(A)
    assert (table.pair.column, table.pair.upright) == (1, False)


def test_a_turn_into_the_floor_lifts_the_pair():
    table = Table("stars", deals=("rg", ""))
    table.until_rest()
    table.drop(turns=2)
    assert table.field() == "..r... ..g..."


@pytest.mark.parametrize(("gap", "field"), [(20, ".#r#.. .#g#.."), (21, ".#g#.. .#r#..")])
def test_in_a_shaft_two_presses_within_20_ticks_swap_the_ends(gap, field):
    table = Table("stars", fields=(".#.#.. " * 12, ""), deals=("rg", ""))
    table.hold(B)
    table.hold(ticks=gap - 1)
    table.hold(B)
    table.drop()
    assert table.field().endswith(field)


def test_pushes_cannot_lift_a_pair_for_ever():
    table = Table("stars", stall_guard=False)
    table.until_rest()
    lifts = 0
    pair = table.pair
    while table.pair is pair:
        height = pair.height
        table.hold(B)
        lifts += pair.height > height
        table.hold(DOWN, ticks=3)
    assert lifts == 8


@pytest.mark.parametrize(
    ("game", "columns", "field"), [("stars", 6, "..#g.."), ("hex", 7, "...#g..")]
)
def test_a_half_with_nothing_under_it_falls_on_alone(game, columns, field):
    entry = field.index("#")
    table = Table(game, fields=(tower(entry, 4, columns), ""), deals=("rg", ""))
    table.drop(turns=1)
    rows = table.field().split()
    assert (rows[0][entry], rows[-1]) == ("r", field)
    assert [fall.to_row for fall in table.seen(events.PiecesFell)[0].falls] == [0]


def test_a_placed_piece_never_moves_sideways():
    table = Table("stars", fields=(tower(2, 4), ""), deals=("rg", ""))
    table.tap(B)
    table.until_event(events.Landed, DOWN)
    table.until(lambda: table.pair, LEFT)
    assert table.field() == "..r... ..#... ..#... ..#... ..#g.."


def test_twin_stars_keeps_a_piece_in_row_13_and_loses_one_above():
    table = Table("stars", fields=("...#.. " + "..##.. " * 11, ""), deals=("rg", ""))
    table.tap(A, A, RIGHT)  # Turning the partner underneath lifts the pivot to row 13.
    assert table.pair.column == 2
    table.tap(A, RIGHT, A)
    table.until_event(events.Landed)
    assert table.field().startswith("...r.. ...#.. ..##..")
    assert len(table.seen(events.Landed)[0].pieces) == 1


def test_a_player_who_loses_ten_whole_pairs_in_a_row_above_the_field_is_out():
    stack = "##..... " + "###.... " * 11
    table = Table("hex", "versus", fields=(stack, ""))
    table.frozen = {1}
    table.until_event(events.PlayerOut, LEFT)
    assert [event.pieces for event in table.seen(events.Landed)] == [()] * 10
    assert table.field() == stack.strip()


@both_games
@given(seed=st.integers(0, 1 << 31))
def test_under_any_controls_a_pair_lands_on_its_guide_and_overlaps_nothing(game, seed):
    table, dice = Table(game, deals=(None, None), seed=seed), Rng(seed)
    board = table.board()
    for _ in range(400):
        pair, field = board.pair, board.field
        table.hold(dice.below(ALL + 1) | DOWN * dice.below(2))
        if pair:
            across, up = board.grid.turns[pair.turn]
            assert pair.floors == field.floors(board.grid)
            assert pair.height >= pair.floors[pair.column]
            assert pair.height + up >= pair.floors[pair.column + across]
        if pair and not board.pair:
            landed = [event for event in table.seen(events.Landed) if event.side == 0][-1]
            assert landed.pieces == tuple((c, row, piece) for c, _, row, piece in pair.landing())
            assert all(field.at(column, row) is None for column, row, _ in landed.pieces)
        if board.pair:
            assert board.field == board.field.settled()
