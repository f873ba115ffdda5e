"""Wild draws, and challenging them."""

import pytest

from cardhall.rules import tell
from tests.cardhall.rules.positions import hand, of_type, play, power_grab, table, uno_flip


def after_wild_draw_four(rest, **position):
    game = power_grab(f"wild-draw-four {rest}", "green-1", "green-2", **position)
    play(game, "play wild-draw-four blue")
    return game


def test_a_wild_draw_is_legal_as_a_bluff_and_waits_for_an_answer():
    game = after_wild_draw_four("red-1 red-2")
    assert (game.to_act, game.legal(1)) == ([1], ["accept", "challenge"])


@pytest.mark.parametrize(
    ("rest", "answer", "counts", "current"),
    [
        ("red-1 blue-2", "accept", [2, 5, 1], 2),
        ("red-1 blue-2", "challenge", [6, 1, 1], 1),
        ("blue-1 blue-2", "challenge", [2, 7, 1], 2),
        ("blue-7 wild-grab", "challenge", [2, 7, 1], 2),
    ],
    ids=["accepted", "guilty", "innocent", "a number or a wild is no guilt"],
)
def test_the_answer_decides_who_draws_and_the_card_stands(rest, answer, counts, current):
    game = after_wild_draw_four(rest)
    play(game, answer)
    assert table(game, "counts", "current", "top", "color") == (counts, current, "wild-draw-four", "blue")


def test_a_colour_named_by_a_wild_counts_for_guilt():
    game = after_wild_draw_four("yellow-1 blue-2", discard="wild-grab", color="yellow")
    assert of_type(play(game, "challenge"), "challenged") == [
        {"seat": 1, "target": 0, "guilty": True, "color": "yellow"}
    ]


def test_the_hand_is_shown_to_the_challenger_alone():
    events = after_wild_draw_four("red-1 blue-2").apply(1, "challenge")
    shown = {viewer: of_type(tell(events, viewer), "hand_shown") for viewer in (0, 1, 2, None)}
    assert shown == {0: [], 1: [{"seat": 0, "to": 1, "faces": ["red-1", "blue-2"]}], 2: [], None: []}


def test_cards_drawn_for_a_catch_are_neither_judged_nor_shown():
    game = after_wild_draw_four("blue-2", draw="red-1 red-2")
    game.apply(2, "catch")
    events = play(game, "challenge")
    assert not of_type(events, "challenged")[0]["guilty"]
    assert of_type(events, "hand_shown")[0]["faces"] == ["blue-2"]


@pytest.mark.parametrize(
    ("answer", "drawn"), [("accept", "pink-2 wild teal-3"), ("challenge", "pink-2 wild teal-3 teal-4 pink-5")]
)
def test_wild_draw_color_draws_through_wilds_to_the_named_colour(answer, drawn):
    stock = "pink-2 wild teal-3 teal-4 pink-5"
    game = uno_flip("wild-draw-color teal-1 teal-2", "pink-1", discard="orange-1", draw=stock, dark=True)
    play(game, "play wild-draw-color teal", answer)
    assert hand(game, 1) == f"pink-1 {drawn}"


def test_wild_draw_color_stops_when_the_colour_never_comes():
    game = uno_flip("wild-draw-color teal-1 teal-2", "pink-1", discard="orange-1", draw="pink-2", more=False, dark=True)
    play(game, "play wild-draw-color teal", "accept")
    assert (hand(game, 1), table(game, "current")) == ("pink-1 pink-2 orange-1", 0)
