"""Power cuts and errors cost nobody a game, and earn nobody one."""

import sqlite3
from contextlib import closing

import pytest

from cabinet.records.storage import checksums
from cabinet.screens.play import Play
from cabinet.screens.playback import PlayScreen
from cabinet.screens.result import ResultScreen
from cabinet.screens.select import SelectScreen
from cabinet.screens.title import TitleScreen
from cabinet.simulation.visitors import Players, open_select, pay_and_start
from engine import replay
from engine.session import Session
from tests.kiosk.steps import books, cut_power, lose_quickly, score_some_points


@pytest.mark.parametrize("game", ["stars", "hex"])
def test_a_match_comes_back_with_its_series_score_and_its_replay_holds(cabinet, journal, game):
    rig = cabinet()
    before = pay_and_start(rig, game, "cpu")
    rig.hold("p1_down")
    while not any(before.points):
        rig.tick()
    rig.hold("p1_down", False)
    rig.run(10)
    cut_power(rig)
    rig.boot().press("p1_start")
    rig.run_until("play", seconds=5)
    after = rig.scene.game.session
    assert after.points == (0, 1)
    assert 0 <= before.ticks - after.ticks <= 120
    resumed_at = after.ticks
    rig.run(2.9)
    assert after.ticks == resumed_at
    lose_quickly(rig)
    assert journal.scenes()[-3:] == ["resume", "play", "result"]
    assert (books(rig).plays, books(rig).credits_refunded) == (1, 0)
    assert replay.verify(replay.decode(rig.backend.records.load_replay(1).result())).winner == 1


def test_a_clean_stop_keeps_the_very_tick(cabinet):
    rig = cabinet()
    pay_and_start(rig)
    before = score_some_points(rig)
    rig.switch_off()
    rig.boot().run(1)
    assert rig.scene.game.session.ticks == before.ticks


def test_an_unclaimed_game_ends_as_it_stood_and_keeps_its_score(cabinet):
    rig = cabinet()
    pay_and_start(rig)
    session = score_some_points(rig)
    rig.switch_off()
    rig.boot().run(59)
    assert rig.scene.name == "resume"
    rig.run_until("attract", seconds=3)
    rig.settle()
    assert rig.state.high_scores["stars", "solo"][0].score == session.outcomes()[0].score
    rig.switch_off()
    assert (rig.boot().scene.name, rig.state.credits) == ("attract", 0)


def test_pulling_the_plug_again_and_again_never_earns_a_refund(cabinet):
    rig = cabinet()
    pay_and_start(rig)
    for _ in range(4):
        cut_power(rig)
        assert (rig.boot().scene.name, rig.state.credits) == ("resume", 0)
        rig.press("p1_start")


def test_a_long_game_is_rebuilt_in_slices(cabinet):
    rig = cabinet()
    session = pay_and_start(rig)
    Players(rig).play(until=lambda: session.ticks >= 3000)
    rig.switch_off()
    rig.boot().frame()
    assert 0 < rig.scene.game.session.ticks < 500
    rig.switch_off()  # In the middle of the rebuild.
    rig.boot().run(1)
    assert rig.scene.game.session.ticks == session.ticks


@pytest.mark.parametrize("culprit", [(Session, "tick"), (PlayScreen, "draw")])
def test_an_error_is_offered_back_once_and_refunded_the_second_time(
    cabinet, journal, breaks, culprit
):
    rig = cabinet()
    pay_and_start(rig, "stars", "versus")
    score_some_points(rig)
    rig.run(3)
    breaks(*culprit)
    rig.frame()
    assert (rig.scene.name, len(journal("error"))) == ("resume", 1)
    cut_power(rig)  # The first failure is remembered.
    rig.boot().press("p1_start")
    rig.run(5)
    assert (rig.scene.name, rig.state.credits) == ("play", 0)
    breaks(*culprit)
    rig.frame()
    rig.run_until("title", seconds=10)
    assert (rig.state.credits, books(rig).credits_refunded) == (2, 2)
    assert not rig.state.high_scores["stars", "versus"]


def test_a_play_screen_that_cannot_open_does_not_swallow_the_credit(cabinet, breaks):
    rig = cabinet()
    rig.insert_coin()
    breaks(Play, "__init__", times=9)
    open_select(rig)
    rig.press("p1_start", "p1_start")
    rig.run_until("title", seconds=10)
    assert (rig.state.credits, books(rig).credits_refunded) == (1, 1)


def test_scenery_that_cannot_be_painted_ahead_costs_no_credit(cabinet, breaks):
    rig = cabinet()
    rig.insert_coin()
    breaks(PlayScreen, "paint_ahead")
    open_select(rig)
    rig.press("p1_start")
    assert (rig.scene.name, rig.state.credits, books(rig).plays) == ("title", 1, 0)


def test_an_error_after_the_game_keeps_its_score_and_refunds_nothing(cabinet, breaks, journal):
    rig = cabinet()
    pay_and_start(rig)
    score_some_points(rig)
    breaks(ResultScreen, "__init__", times=9)
    lose_quickly(rig, until="attract")
    assert (books(rig).credits_refunded, len(rig.state.high_scores["stars", "solo"])) == (0, 1)
    assert "resume" not in journal.scenes()


def test_an_error_while_paying_still_gives_the_game(cabinet, breaks):
    rig = cabinet()
    rig.insert_coin()
    open_select(rig)
    rig.hold("p1_start")
    rig.tick()
    rig.await_verdict("p1_start")
    breaks(SelectScreen, "draw")
    rig.frame()
    rig.settle()
    rig.frame()
    assert (rig.scene.name, rig.state.credits) == ("play", 0)


def test_a_saved_game_that_cannot_be_read_is_refunded_once(cabinet):
    rig = cabinet()
    pay_and_start(rig)
    rig.switch_off()
    with closing(sqlite3.connect(rig.state_folder / "records.db")) as database, database:
        checksums.put(database, "replays", {"id": 1, "data": b"\0"})
    for scene in ("refund", "attract"):
        rig.boot().settle()
        assert (rig.scene.name, rig.state.credits) == (scene, 1)
        rig.switch_off()


def test_a_screen_that_always_fails_leaves_a_picture_and_one_log_line(cabinet, breaks, journal):
    rig = cabinet()
    breaks(TitleScreen, "draw", times=100)
    for _ in range(20):
        rig.frame()
    assert len({tuple(rig.canvas.get_at((x, y))) for x in range(640) for y in (200, 240)}) > 1
    assert len(journal("error")) == 1
    pay_and_start(rig)
