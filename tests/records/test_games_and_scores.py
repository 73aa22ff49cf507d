import pytest

from cabinet.records import reader
from cabinet.records.books.plays import RECENT_REPLAYS
from cabinet.records.books.tables import Score
from engine.replay import decode
from tests.records.making import insert, play, replay, start


def scores(records, game="stars", table="solo"):
    return [entry.score for entry in records.state.high_scores[game, table]]


def test_a_game_that_the_credits_do_not_cover_changes_nothing(boot):
    records = boot()
    insert(records, 1)
    assert start(records, replay(mode="versus"), 2).result() is None
    state = boot().state
    assert (state.credits, state.plays, state.saved_game) == (1, 0, None)


def test_a_paid_game_is_offered_back_with_its_last_save_and_its_failures(boot):
    records = boot()
    insert(records, 1)
    number = start(records, replay(), 1).result()
    records.save_game(number, replay(500, ticks=90))
    assert records.note_failure(number).result() == 1
    assert records.state.saved_game is None
    records = boot()
    saved = records.state.saved_game
    assert (saved.play, decode(saved.replay), saved.failures) == (number, replay(500, ticks=90), 1)
    assert records.state.credits == 0
    assert records.note_failure(number).result() == 2


def test_a_refund_gives_back_the_price_paid_once_and_keeps_no_score(boot):
    records = boot()
    insert(records, 1, 1)
    number = start(records, replay(900, 800, mode="versus"), 2).result()
    records = boot()
    records.refund_game(number)
    records.refund_game(number)
    assert records.finish_game(number, replay(900, 800, mode="versus")).result() == []
    assert records.state.saved_game is None
    state = boot().state
    assert (state.credits, state.saved_game, dict(state.high_scores)) == (2, None, {})


def test_a_finished_game_cannot_be_refunded_reopened_or_scored_twice(boot):
    records = boot()
    insert(records, 1)
    number, _ = play(records, 700, price=1)
    records.refund_game(number)
    records.save_game(number, replay(1))
    records.finish_game(number, replay(700))
    records = boot()
    assert (records.state.credits, records.state.saved_game, scores(records)) == (0, None, [700])


def test_a_new_start_ends_a_game_left_open_as_it_stood(boot):
    records = boot()
    records.save_game(start(records, replay(), 0).result(), replay(300, ticks=60))
    records = boot()
    second = start(records, replay(), 0).result()
    assert scores(records) == [300]
    assert boot().state.saved_game.play == second


def test_a_score_is_stored_whole_before_its_initials(boot):
    number, [placing] = play(boot(), 1234, ticks=5)
    records = boot()
    [entry] = records.state.high_scores["stars", "solo"]
    assert (entry.initials, entry.rank, entry.level, entry.best) == ("", "GREAT", 12, 31)
    assert entry.replay_id == number
    assert decode(records.load_replay(number).result()) == replay(1234, ticks=5)
    records.set_initials(placing.score_id, "A\nZZZ")
    assert boot().state.high_scores["stars", "solo"][0].initials == "A?Z"


@pytest.mark.parametrize(
    ("mode", "table"), [("solo", "solo"), ("duo", "solo"), ("versus", "versus"), ("cpu", "versus")]
)
def test_each_mode_has_its_table(boot, mode, table):
    records = boot()
    _, [placing] = play(records, 10, mode=mode)
    assert placing.table == table
    filled = {key for key, rows in records.state.high_scores.items() if rows}
    assert filled == {("stars", table), ("stars", "dated" if table == "solo" else table)}
    assert scores(records, "hex", table) == []


def test_a_table_keeps_the_best_eight_and_a_tie_goes_to_the_earlier(boot):
    records = boot()
    assert play(records, 0)[1] == []
    for score in range(10, 90, 10):
        play(records, score)
    assert play(records, 10)[1] == []
    assert play(records, 80)[1][0].place == 2
    assert scores(boot()) == [80, 80, 70, 60, 50, 40, 30, 20]


def test_two_players_are_placed_after_both_are_entered(boot):
    _, placings = play(boot(), 100, 200, mode="duo")
    assert [(placing.side, placing.place) for placing in placings] == [(0, 2), (1, 1)]


def test_one_entry_or_all_can_be_deleted(boot):
    records = boot()
    _, [rude, _] = play(records, 300, 200, mode="duo")
    records.delete_score(rude.score_id)
    records.set_initials(rude.score_id, "XXX")
    records = boot()
    assert scores(records) == [200]
    records.clear_scores()
    assert scores(boot()) == []


def test_high_score_replays_outlive_the_recent_ones(boot, state):
    records = boot()
    champion, _ = play(records, 999)
    others = [play(records, 0)[0] for _ in range(RECENT_REPLAYS + 3)]
    listed = reader.list_replays(state)
    assert [row.game.id for row in listed] == [*others[:2:-1], champion]
    assert listed[-1].high_scores[0].score == 999
    assert decode(reader.load_replay(state, champion)) == replay(999)
    assert reader.load_replay(state, others[0]) is None
    assert reader.load_replay(state, 10**30) is None
    assert records.load_replay(others[0]).result() is None


def test_the_tables_are_ranked_again_only_when_a_score_changes(boot):
    records = boot()
    tables = records.state.high_scores
    records.service_credit().result()
    assert records.state.high_scores is tables
    entry = Score(2, "stars", "solo", "ANN", 900, "", 1, 0, 1)
    records.submit(lambda books: books.scores.put(entry)).result()
    assert records.state.high_scores["stars", "solo"] == (entry,)
    records.clear_scores().result()
    assert records.state.high_scores["stars", "solo"] == ()
