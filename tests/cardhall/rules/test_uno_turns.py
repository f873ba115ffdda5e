"""Matching, drawing, action cards and the empty pile."""

import pytest

from cardhall.rules.engine import shuffled
from tests.cardhall.rules.positions import hand, of_type, play, power_grab, table, uno_flip


def test_a_card_matches_by_colour_number_or_being_wild():
    game = uno_flip("red-2 blue-7 green-3 wild", "red-1")
    wilds = [f"play wild {color}" for color in ("blue", "green", "red", "yellow")]
    assert game.legal(0) == ["draw", "play blue-7", "play red-2", *wilds]
    assert game.legal(1) == []


def test_a_card_matches_by_symbol():
    assert uno_flip("blue-skip blue-1 blue-flip", "red-1", discard="red-skip").legal(0) == ["draw", "play blue-skip"]


def test_on_a_wild_only_the_named_colour_matches():
    game = uno_flip("wild red-1 red-2", "blue-1 red-3 green-4")
    play(game, "play wild green")
    assert game.legal(1) == ["draw", "play green-4"]


def test_the_card_held_longest_is_played():
    game = uno_flip("red-2 blue-1 red-2", "red-1")
    play(game, "play red-2")
    assert hand(game, 0) == "blue-1 red-2"


def test_after_a_draw_only_that_card_can_be_played():
    game = uno_flip("red-2 red-3", "red-1", draw="red-2")
    play(game, "draw")
    assert game.legal(0) == ["pass", "play red-2"]
    play(game, "play red-2")
    assert hand(game, 0) == "red-2 red-3"


def test_a_draw_waits_for_a_pass_even_when_the_card_does_not_fit():
    game = uno_flip("red-2", "red-1", draw="blue-2")
    play(game, "draw")
    assert (table(game, "phase"), game.legal(0)) == ("drawn", ["pass"])
    play(game, "pass")
    assert table(game, "phase", "current") == ("play", 1)


@pytest.mark.parametrize(("kind", "held"), [("draw-one", 2), ("draw-two", 3), ("skip", 1)])
def test_an_attack_costs_the_next_seat_its_turn_and_does_not_stack(kind, held):
    game = power_grab(f"red-{kind} red-1 red-2", f"blue-{kind}", "red-3")
    assert of_type(play(game, f"play red-{kind}"), "skipped") == [{"seat": 1}]
    assert table(game, "counts", "current") == ([2, held, 1], 2)


def test_reverse_changes_direction():
    game = uno_flip("red-reverse red-1 red-2", "red-3", "red-4")
    play(game, "play red-reverse")
    assert table(game, "direction", "current") == (-1, 2)


@pytest.mark.parametrize(("reverse_skips", "current"), [(True, 0), (False, 1)])
def test_with_two_seats_reverse_skips_unless_turned_off(reverse_skips, current):
    game = uno_flip("red-reverse red-1 red-2", "red-3", options={"reverse_skips": reverse_skips})
    play(game, "play red-reverse")
    assert table(game, "direction", "current") == (-1, current)


def test_the_discards_are_shuffled_only_when_a_card_must_be_drawn():
    game = uno_flip("blue-1", "blue-2", discard="red-1 red-2 red-3 red-7", draw="green-1", more=False)
    expected = game.side.show(shuffled(game.discard[:-1], game.seed, game.shuffles))
    play(game, "draw", "pass")
    assert table(game, "draw_count", "discard_count", "draw_back") == (0, 4, None)
    assert of_type(play(game, "draw"), "reshuffled") == [{"count": 3, "top": "red-7"}]
    assert hand(game, 1) == f"blue-2 {expected[0]}"


def test_a_penalty_that_the_piles_cannot_pay_is_forgiven_and_only_real_shuffles_count():
    game = uno_flip("pink-draw-five pink-1 pink-2", "teal-1", discard="pink-3", draw="teal-2", more=False, dark=True)
    shuffles = game.shuffles
    play(game, "play pink-draw-five")
    assert (hand(game, 1), game.shuffles) == ("teal-1 teal-2 pink-3", shuffles + 1)


def test_a_draw_that_gets_nothing_gives_the_round_to_the_cheapest_hand():
    game = uno_flip("blue-9", "blue-1 blue-2", "wild", more=False)
    (ended,) = of_type(play(game, "draw"), "round_ended")
    assert (ended["seat"], ended["went_out"], ended["scores"]) == (1, False, [0, 49, 0])


@pytest.mark.parametrize(
    ("own", "direction", "winner"), [("red-2", 1, 0), ("red-9", 1, 1), ("red-9", -1, 2)], ids=["own", "left", "right"]
)
def test_of_equally_cheap_hands_the_first_in_play_order_scores(own, direction, winner):
    game = uno_flip(own, "blue-2", "green-2", more=False, direction=direction)
    assert of_type(play(game, "draw"), "round_ended")[0]["seat"] == winner


@pytest.mark.parametrize(
    ("moves", "default"),
    [
        ([], "draw"),
        (["draw"], "pass"),
        (["play wild-draw-two red"], "accept"),
        (["play red-flip"], "color orange"),
    ],
)
def test_a_seat_out_of_time_does_the_least_that_it_can(moves, default):
    game = uno_flip("wild-draw-two red-flip", "red-1", discard="red-skip/wild", draw="red-2")
    play(game, *moves)
    assert game.default_action(game.to_act[0]) == default
