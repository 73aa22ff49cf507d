import json
from pkgutil import resolve_name

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cabinet.cli import main
from engine import events, notation
from engine.chain import resolve
from engine.controls import DOWN, LEFT
from engine.cpu.player import CpuPlayer
from engine.cpu.search import placings
from engine.cpu.thinking import Thinker
from engine.field import Field, Piece
from engine.games import GAMES
from engine.grid import HEXAGONAL
from engine.hex.master.beam import Beam
from engine.hex.master.lanes import Lanes, chain_lengths, lane_of
from engine.hex.master.promise import promise
from engine.hex.rules import vanish
from engine.ladder import MASTER
from engine.rng import Rng
from engine.scripts.playing import duels
from tests.engine.playing import Table

both_games = pytest.mark.parametrize("game", GAMES)


def thought_out(thought):
    try:
        while True:
            next(thought)
    except StopIteration as end:
        return end.value


def heap(dice, tallest=12):
    field = Field()
    for column in range(7):
        for row in range(dice.below(tallest + 1)):
            field = field.put(column, row, Piece((0, 1, 2, 3, 0, 1, 2, 3, 6)[dice.below(9)]))
    return field


def chain(field):
    return resolve(field, HEXAGONAL, vanish)


@given(st.integers(0, 1 << 32), st.integers(1, 24))
def test_lanes_agree_with_the_resolver_and_never_touch_each_other(seed, count):
    dice = Rng(seed)
    fields = [heap(dice) for _ in range(count)]
    packed = [lane_of(field) for field in fields]
    assert thought_out(chain_lengths(packed)) == [len(chain(field)[0]) for field in fields]
    lanes = Lanes.of(packed)
    while group := thought_out(lanes.vanishing()):
        lanes = thought_out(lanes.without(group))
    assert lanes.apart() == [lane_of(chain(field)[1]) for field in fields]
    assert list(lanes.count_in(lanes.filled)) == [chain(f)[1].filled.bit_count() for f in fields]


@given(st.integers(0, 1 << 32))
def test_the_beam_finds_every_chain_that_a_pair_can_fire(seed):
    dice = Rng(seed)
    field, pieces = chain(heap(dice, 10))[1], (Piece(dice.below(4)), Piece(dice.below(4)))
    beam = Beam(lane_of(field))
    thought_out(beam.extend(pieces, 1))
    fired = {
        spot: len(chain(after)[0])
        for spot, after, _ in placings(field, HEXAGONAL, pieces, range(7))
    }
    assert {shot.first: shot.steps for shot in beam.shots} == {s: n for s, n in fired.items() if n}


@pytest.mark.parametrize(
    ("drawing", "ready"),
    [
        ("g#..... r#..... r#..... r#..... g#..... g#..... g#.....", 0),
        ("g...... r...... r...... r...... g#..... g#..... g#.....", 2000),
        ("g...... r...... r...... g#..... g#..... g#.....", 1500),
    ],
)
def test_a_field_is_rated_by_the_chain_that_one_or_two_elements_would_set_off(drawing, ready):
    lanes = Lanes.of([lane_of(notation.parse(drawing.split(), HEXAGONAL))])
    assert thought_out(promise(lanes)).chains == [ready]


def play(table, until):
    cpu, held = CpuPlayer(MASTER, 1), []
    while not until():
        held.append(cpu.controls(table.session, 0))
        table.hold(held[-1])
    return held


@both_games
def test_a_master_cannot_see_past_the_previews(game):
    shown = "rg by rr " if game == "hex" else "rG by "
    tables = [Table(game, "versus", deals=(shown + rest, ""), seed=seed) for rest, seed in
              [("rr rr", 1), ("yb gy", 2)]]  # fmt: skip
    first, second = (play(table, lambda table=table: table.board().pairs == 2) for table in tables)
    assert first == second


READY_TO_FIRE = "b...... g...... r...... r...... r...... g#..... g#..... gbbb..."


@pytest.mark.parametrize("threat", [None, "waiting", "flying", "chaining"])
def test_the_hex_master_keeps_a_short_chain_until_it_is_threatened(threat):
    theirs = READY_TO_FIRE if threat == "chaining" else ""
    table = Table("hex", "versus", (READY_TO_FIRE, theirs), ("rr yy yy yy yy", "rr"))
    if threat == "chaining":
        table.frozen = {0}
        table.tap(LEFT, LEFT, side=1)
        table.until_event(events.Cleared, right=DOWN)
        table.frozen = set()
        table.board().speed = table.board(1).speed
    table.board().waiting_garbage = 12 * (threat == "waiting")
    if threat == "flying":
        table.board(1).outbox.append(events.AttackThrown(1, 2000, 60))
    play(table, lambda: table.board().pairs == 2)
    assert table.board().tally.best == (3 if threat else 0)


@both_games
def test_no_tick_holds_much_more_than_a_slice_of_a_masters_thought(game, monkeypatch):
    spent, tick = [], Thinker.tick

    def metered(thought):
        while (effort := next(thought, None)) is not None:
            spent[-1] += effort
            yield effort

    def counting_tick(thinker):
        spent.append(0)
        if thought := thinker.thought:
            thinker.thought = metered(thought)
            tick(thinker)
            thinker.thought = thinker.thought and thought

    monkeypatch.setattr(Thinker, "tick", counting_tick)
    table = Table(game, "versus", deals=(None, None))
    table.frozen = {1}
    play(table, lambda: table.board().pairs == 30)
    effort = resolve_name(GAMES[game].master).effort_a_tick
    assert effort <= max(spent) < 1.5 * effort


@both_games
def test_a_master_beats_strength_8_in_a_short_run(game):
    assert sum(each.outcome.won for each in duels(game, 1, 3, MASTER, 8)) >= 2


def test_the_bench_prints_fields_that_resolve_to_long_chains(capsys):
    assert main(["bench", "--only", "master", "--games", "3", "--seed", "1", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert list(printed) == ["fields"]
    steps = sorted(len(chain(notation.parse(rows, HEXAGONAL))[0]) for rows in printed["fields"])
    assert len(steps) == 3
    assert steps[1] >= 10
