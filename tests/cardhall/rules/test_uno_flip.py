"""What only UNO Flip has: two sides."""

from collections import Counter

import pytest

from cardhall.rules import OPEN
from cardhall.rules.uno.flip.game import DARK, LIGHT
from tests.cardhall.rules.positions import hand, of_type, play, table, uno_flip


@pytest.mark.parametrize(
    ("side", "colors", "symbols", "wild_draw"),
    [
        (LIGHT, "blue green red yellow", "draw-one reverse skip flip", "wild-draw-two"),
        (DARK, "orange pink purple teal", "draw-five reverse skip-everyone flip", "wild-draw-color"),
    ],
)
def test_the_deck_is_the_printed_one(side, colors, symbols, wild_draw):
    coloured = {f"{color}-{kind}": 2 for color in colors.split() for kind in [*"123456789", *symbols.split()]}
    assert Counter(side.names) == {**coloured, "wild": 4, wild_draw: 4}


def test_a_flip_turns_both_piles_over_and_hands_keep_their_order():
    game = uno_flip(
        "blue-2/pink-6 red-flip blue-3/teal-2",
        "red-1",
        discard="blue-4/purple-1 red-7",
        draw="green-1 blue-2/orange-8",
        more=False,
    )
    play(game, "play red-flip")
    assert table(game, "side", "top", "color", "current", "draw_back") == ("dark", "purple-1", "purple", 1, "blue-2")
    assert hand(game, 0) == "pink-6 teal-2"
    assert of_type(play(game, "draw"), "drew")[0]["faces"] == ["orange-8"]


def test_an_action_card_that_comes_to_show_has_no_effect():
    game = uno_flip("blue-flip red-1 red-2", "red-3", discard="blue-1/purple-skip-everyone")
    play(game, "play blue-flip")
    assert table(game, "top", "current") == ("purple-skip-everyone", 1)


def test_the_seat_that_flips_onto_a_wild_names_the_colour_and_no_one_draws():
    game = uno_flip("red-flip red-1 red-2", "red-4", discard="red-3/wild-draw-color")
    play(game, "play red-flip")
    assert game.legal(0) == ["color orange", "color pink", "color purple", "color teal"]
    play(game, "color pink")
    assert table(game, "color", "current", "phase", "counts") == ("pink", 1, "play", [2, 1])


def test_draw_five_draws_five():
    game = uno_flip("pink-draw-five pink-1 pink-2", "teal-1", "teal-2", discard="pink-3", dark=True)
    play(game, "play pink-draw-five")
    assert table(game, "counts", "current") == ([2, 6, 1], 2)


def test_skip_everyone_goes_again():
    game = uno_flip("pink-skip-everyone pink-1 pink-2", "teal-1", "teal-2", discard="pink-3", dark=True)
    assert of_type(play(game, "play pink-skip-everyone"), "skipped") == [{"seat": 1}, {"seat": 2}]
    assert game.to_act == [0]


def test_a_seat_sees_the_backs_of_the_others_sorted_and_never_its_own():
    game = uno_flip("blue-4/purple-1", "blue-3/teal-2 blue-2/pink-6")
    assert game.view(0)["backs"] == [None, ["pink-6", "teal-2"]]
    assert game.view(1)["backs"] == [["purple-1"], None]


@pytest.mark.parametrize("viewer", [None, OPEN])
def test_a_spectator_sees_no_backs_and_no_hand(viewer):
    view = uno_flip("red-1", "red-2").view(viewer)
    assert (view["backs"], view["hand"]) == ([None, None], None)


@pytest.mark.parametrize("seat", [-2, 2])
def test_there_is_no_view_for_a_seat_that_is_not_at_the_table(seat):
    with pytest.raises(ValueError, match="no seat"):
        uno_flip("red-1", "red-2").view(seat)
