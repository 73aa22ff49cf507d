"""The menu's words keep to their places in any language."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cabinet import language
from cabinet.operator.menu.view import LEFT, RIGHT, WIDTH, ServiceView
from cabinet.simulation.visitors import choose, point_at
from cabinet.view.stage import Stage

WORDS = st.text("WiÄ .1ゲー。", max_size=90).filter(str.strip)


@pytest.fixture(scope="module", params=[(640, 480), (480, 800)], ids=["wide", "upright"])
def view(request):
    view = ServiceView(Stage())
    view.stage.screen = request.param
    view.take_screen()
    return view


def places(view, draw):
    drawn, text = [], view.stage.text
    view.stage.text = lambda *how: drawn.append(text(*how))
    try:
        draw()
    finally:
        del view.stage.text
    return drawn


@given(WORDS, WORDS, WORDS)
def test_nothing_on_a_line_overlaps_or_leaves_the_page(view, label, value, more):
    for draw in (
        lambda: view.row(100, label, value, chosen=True, adjustable=True, indent=20),
        lambda: view.pairs([(label, value)], 100, (255, 255, 255)),
        lambda: view.table((label, value, more), [], 100),
        lambda: view.lines(view.wrap(label + value + more, 1), 100),
    ):
        drawn = places(view, draw)
        assert all(place.left >= LEFT and place.right <= RIGHT for place in drawn)
        assert not any(one.colliderect(other) for one, other in combinations(drawn, 2))


@given(st.lists(st.text("ゲーW", min_size=1, max_size=9), min_size=1, max_size=9))
def test_a_folded_groups_contents_stop_short_of_its_bands_edge(view, contents):
    assert places(view, lambda: view.group(100, "TESTS", contents))[-1].right <= RIGHT


def test_japanese_wraps_without_spaces_and_loses_nothing(view):
    text = "ゲームを選びます。" * 12
    lines = view.wrap(text, 9)
    assert "".join(lines) == text and len(lines) > 2
    assert all(view.width(line) <= WIDTH and line[0] not in "。ー" for line in lines)


def test_a_translation_a_third_longer_is_narrowed_and_not_cut(view):
    english = " ".join(["word"] * 22)
    longer = language.localised(english, lambda _code: " ".join(["Wörter"] * 21))
    language.use("de")
    assert len(view.wrap(english, 2)) == 2
    assert " ".join(view.wrap(longer, 2)).split() == ["Wörter"] * 21


def test_a_letter_that_cannot_be_drawn_is_named(cabinet, words):
    rig = cabinet({"venue.line": "Größe \N{BEER MUG}"})
    rig.press("test")
    choose(rig, "SHARE AND SIGN")
    point_at(rig, "VENUE'S LINE")
    assert "The screen cannot draw: BEER MUG" in words(rig)
