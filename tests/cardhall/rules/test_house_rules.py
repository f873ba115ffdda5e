"""The rulings on each house rule, from hand-set tables. The vectors check whole matches."""

import pickle

import pytest

from cardhall.rules import GAMES, BadSetup, new_game, tell
from tests.cardhall.rules.positions import classic, hand, of_type, play, power_grab, table, uno_flip

SAME, HIGHER, JUMP, SEVEN = {"stacking": "same"}, {"stacking": "higher"}, {"jump_in": True}, {"seven_zero": True}


def test_with_no_house_rule_on_the_view_and_the_class_are_the_printed_games():
    game = new_game("uno")
    assert (type(game), "pending" in game.view(0), len(game.side.deck)) == (GAMES["uno"], False, 108)


def test_seven_zero_is_only_in_classic_uno():
    with pytest.raises(BadSetup, match="seven_zero"):
        new_game("uno-flip", seven_zero=True)


@pytest.mark.parametrize("slug", ["uno", "uno-flip", "uno-power-grab"])
def test_a_game_under_the_family_rules_can_be_pickled(slug):
    game = new_game(slug, **GAMES[slug].family_rules)
    twin = pickle.loads(pickle.dumps(game))
    assert (type(twin), twin.save()) == (type(game), game.save())
    assert type(game.load(new_game(slug).save())) is GAMES[slug]


def test_the_seat_that_accepts_draws_the_whole_stack():
    game = classic("red-draw-two red-1 red-2", "blue-draw-two wild-draw-four red-3", "red-4", options=SAME)
    play(game, "play red-draw-two")
    assert game.legal(1) == ["accept", "play blue-draw-two"]
    play(game, "play blue-draw-two")
    assert (table(game, "phase", "pending"), game.legal(2)) == (("stack", 4), ["accept"])
    play(game, "accept")
    assert table(game, "counts", "pending", "current") == ([2, 2, 5], 0, 0)


def test_a_wild_draw_added_to_a_stack_cant_be_challenged():
    game = classic("red-draw-two red-draw-two red-2", "wild-draw-four red-3 red-4", options=HIGHER)
    play(game, "play red-draw-two", "play wild-draw-four red")
    assert (table(game, "pending"), game.legal(0)) == (6, ["accept"])


def test_wild_draw_color_takes_no_part_in_stacking():
    game = uno_flip(
        "wild-draw-color pink-1 pink-2", "wild-draw-color pink-draw-five", discard="pink-7", dark=True, options=HIGHER
    )
    play(game, "play wild-draw-color pink")
    assert (table(game, "pending"), game.legal(1)) == (0, ["accept", "challenge"])


def test_a_tower_drops_the_stack():
    hands = ("red-draw-two red-1 red-2", "blue-draw-two red-3 red-4", "red-5")
    game = power_grab(*hands, towers={"n": 2}, options=SAME)
    play(game, "play red-draw-two", "play blue-draw-two")
    assert table(game, "phase", "pending", "current") == ("play", 0, 2)


def test_a_draw_goes_on_to_the_first_playable_card():
    game = classic("blue-1", "blue-2", draw="green-1 green-2 red-3 red-4", options={"draw_until_playable": True})
    play(game, "draw")
    assert (hand(game, 0), game.legal(0)) == ("blue-1 green-1 green-2 red-3", ["pass", "play red-3"])


def test_force_play_forces_a_card_but_never_a_stack():
    game = classic("red-draw-two blue-1 blue-2", "blue-draw-two blue-3 blue-4", options={"force_play": True, **SAME})
    assert game.legal(0) == ["play red-draw-two"]
    play(game, game.default_action(0))
    assert game.default_action(1) == "accept"


def test_play_goes_on_from_a_seat_that_jumps_in():
    game = classic("blue-1", "blue-7", "red-7 blue-2 blue-3", "red-1", options=JUMP)
    assert (game.to_act, game.legal(1), game.legal(2)) == ([0], [], ["play red-7"])
    assert of_type(game.apply(2, "play red-7"), "jumped_in") == [{"seat": 2}]
    assert game.to_act == [3]


def test_no_one_jumps_in_on_a_wild_or_after_a_draw():
    assert classic("blue-1", "wild blue-2", discard="wild", color="red", options=JUMP).legal(1) == []
    game = classic("blue-1", "red-7", options=JUMP)
    play(game, "draw")
    assert game.legal(1) == []


def test_a_seven_swaps_hands_exposes_no_one_and_tells_only_the_two():
    game = classic("red-7 blue-1", "blue-2", "blue-3 blue-4", options=SEVEN)
    assert game.legal(0) == ["draw", "play red-7 1", "play red-7 2"]
    events = game.apply(0, game.canonical("Play red 7 2"))
    assert (hand(game, 0), hand(game, 2), table(game, "exposed", "current")) == ("blue-3 blue-4", "blue-1", (None, 1))
    assert [len(of_type(tell(events, viewer), "hand_received")) for viewer in (0, 1, 2, None)] == [1, 0, 1, 0]


def test_a_zero_passes_hands_in_the_direction_of_play():
    game = classic("red-0 blue-1", "blue-2", "blue-3", direction=-1, options=SEVEN)
    play(game, "play red-0")
    assert [hand(game, seat) for seat in range(3)] == ["blue-2", "blue-3", "blue-1"]


def test_a_last_seven_names_no_seat():
    assert classic("red-7", "blue-2", options=SEVEN).legal(0) == ["draw", "play red-7"]
