"""Going out, scoring, and the end of a match."""

import pytest

from cardhall.rules import Result, tell
from tests.cardhall.rules.positions import of_type, play, power_grab, table, uno_flip

ONE_ROUND = {"target_score": 1}


@pytest.mark.parametrize(
    ("faces", "dark", "points"),
    [
        ("blue-9 blue-draw-one", False, 19),
        ("blue-reverse blue-skip blue-flip", False, 60),
        ("wild wild-draw-two", False, 90),
        ("teal-draw-five teal-skip-everyone", True, 50),
        ("wild-draw-color", True, 60),
    ],
)
def test_uno_flip_scores_the_faces_in_play(faces, dark, points):
    last, top = ("pink-1", "pink-2") if dark else ("red-1", "red-2")
    game = uno_flip(last, faces, discard=top, dark=dark)
    play(game, f"play {last}")
    assert table(game, "scores") == [points, 0]


def test_power_grab_scores_every_other_hand():
    game = power_grab(
        "red-9",
        "blue-draw-one blue-draw-two blue-reverse blue-skip",
        "blue-grab-two wild-grab",
        "blue-8-bang wild-draw-four",
    )
    play(game, "play red-9")
    assert table(game, "scores") == [80 + 100 + 58, 0, 0, 0]


@pytest.mark.parametrize(("action", "points"), [("play red-draw-one", 1 + 5), ("play wild-draw-two red", 1 + 5 + 6)])
def test_a_last_cards_draw_is_drawn_unchallenged_and_scored(action, points):
    game = uno_flip(action.split()[1], "blue-1", draw="blue-5 blue-6", options=ONE_ROUND)
    play(game, action)
    assert game.result == Result([1, 2], [points, 0], "won")


def test_a_last_flip_scores_the_other_side_and_names_no_colour():
    game = uno_flip("red-flip", "blue-1/purple-skip-everyone", discard="red-skip/wild", options=ONE_ROUND)
    play(game, "play red-flip")
    assert table(game, "scores", "side", "top", "color") == ([30, 0], "dark", "wild", None)


def test_all_hands_are_shown_when_a_round_ends():
    events = uno_flip("red-1", "blue-1 wild").apply(0, "play red-1")
    assert of_type(tell(events, None), "round_ended")[0]["hands"] == [[], ["blue-1", "wild"]]


def test_the_next_round_is_dealt_at_once_by_the_seat_on_the_dealers_left():
    game = uno_flip("pink-1", "pink-2", "pink-3", discard="pink-4", dark=True, direction=-1, dealer=1)
    events = play(game, "play pink-1")
    assert of_type(events, "round_started") == [{"round": 2, "dealer": 2}]
    assert (game.result, table(game, "side", "direction")) == (None, ("light", 1))


def test_towers_are_unclaimed_in_a_new_round():
    game = power_grab("red-9", "blue-9", towers={"u": 0, "n": 1})
    play(game, "play red-9")
    assert set(table(game, "towers").values()) == {None}


def test_reaching_the_target_exactly_wins_and_equal_totals_share_a_rank():
    game = uno_flip("red-1", "blue-4", "blue-6", scores=[490, 70, 70])
    play(game, "play red-1")
    assert game.result == Result([1, 2, 2], [500, 70, 70], "won")


def test_the_move_limit_ranks_the_match_as_it_stands():
    game = uno_flip("red-1", "blue-4", "blue-6", scores=[10, 70, 70], options={"max_moves": 2})
    play(game, "draw", "pass")
    assert game.result == Result([3, 1, 1], [10, 70, 70], "move_limit")


def test_a_win_on_the_last_move_allowed_is_a_win():
    game = uno_flip("red-1", "blue-4", options={"max_moves": 1, **ONE_ROUND})
    play(game, "play red-1")
    assert game.result.ending == "won"
