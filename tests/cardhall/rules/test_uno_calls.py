"""Calling UNO, and catching a seat that didn't."""

import pytest

from tests.cardhall.rules.positions import play, table, uno_flip


def exposed_by(action, **position):
    game = uno_flip(f"{action.split()[1]} blue-1", "red-2 red-3 red-4", "green-1 green-2", **position)
    play(game, action)
    return game


def test_with_two_cards_each_play_comes_with_and_without_the_call():
    assert uno_flip("red-1 blue-1", "red-2").legal(0) == ["draw", "play red-1", "play red-1 uno"]


def test_a_seat_that_calls_is_safe():
    game = exposed_by("play red-1 uno")
    assert (table(game, "exposed"), game.legal(0), game.legal(2)) == (None, [], [])


def test_every_other_seat_may_catch_but_only_the_next_is_waited_for():
    game = exposed_by("play red-1")
    assert (game.to_act, game.legal(0), game.legal(1)[0], game.legal(2)) == ([1], ["uno"], "catch", ["catch"])


@pytest.mark.parametrize(("seat", "action", "held"), [(0, "uno", 1), (1, "catch", 3), (2, "catch", 3)])
@pytest.mark.parametrize(("card", "phase"), [("play red-1", "play"), ("play wild-draw-two red", "challenge")])
def test_a_late_call_or_a_catch_ends_the_exposure_and_nothing_else(card, phase, seat, action, held):
    game = exposed_by(card)
    game.apply(seat, action)
    assert table(game, "exposed", "phase", "current", "counts") == (None, phase, 1, [held, 3, 2])


@pytest.mark.parametrize("action", ["draw", "play red-2"])
def test_the_next_move_ends_the_exposure_without_a_penalty(action):
    game = exposed_by("play red-1")
    play(game, action)
    assert (table(game, "exposed"), table(game, "counts")[0]) == (None, 1)


def test_naming_a_colour_leaves_a_seat_exposed():
    game = exposed_by("play red-flip", discard="red-skip/wild")
    play(game, "color teal")
    assert table(game, "exposed", "current") == (0, 1)


def test_a_catch_during_a_colour_choice_leaves_the_choice_open():
    game = exposed_by("play red-flip", discard="red-skip/wild")
    game.apply(2, "catch")
    assert table(game, "phase", "current", "counts") == ("color", 0, [3, 3, 2])


def test_nothing_waits_for_a_catch_when_the_exposed_seat_moves_next():
    game = uno_flip("red-skip red-1", "red-2")
    play(game, "play red-skip")
    assert (game.to_act, game.legal(0), game.legal(1)) == ([0], ["draw", "play red-1", "uno"], ["catch"])
