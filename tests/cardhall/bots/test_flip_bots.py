"""The habits of the Flip tactician, and what the searcher sees beyond them."""

import pytest

from cardhall.bots.search import search
from cardhall.rules import new_game
from tests.cardhall.bots.turns import choice
from tests.cardhall.rules.positions import flip

LONG = "2c 2d 2h 2s 3c 3d 3h 3s"


@pytest.mark.parametrize(
    ("game", "action"),
    [
        (flip(["6h 8h 9c", "2c"], ["7c", "kd"]), "play 8h 0"),
        (flip(["6h 8h", "5c"], ["7c", "kd"]), "play 8h 0"),
        (flip(["joker 8h", "2c"], ["7c", "kd"]), "play 8h 0"),
        (flip(["6h 8h", "kc"], ["7c", "8d"], [LONG, ""]), "play 8h 0"),
        (flip(["6h 8h", "kc"], ["7c", "6d"], ["", LONG]), "play 8h 0"),
    ],
    ids=[
        "sets up its next card",
        "leaves the other seat nothing",
        "saves a joker",
        "brings on a call when behind",
        "avoids a call when ahead",
    ],
)
def test_the_tactician(game, action):
    assert choice("tactician", game) == action


@pytest.mark.parametrize(("next_card", "action"), [("5c", "play 6h 0"), ("9c", "play 8h 0")])
def test_the_searcher_remembers_the_card_that_went_under_its_deck(next_card, action):
    game = flip(["6h 8h", "2c"], ["7c", "jd"], [next_card, ""], pace="beats")
    assert choice("searcher", game, events=[{"type": "row_swapped", "seat": 0, "cards": [next_card]}]) == action


def test_a_search_keeps_to_its_budget_and_finds_the_best_action():
    game = new_game("uno-flip", seed=0)
    seat, ends = game.to_act[0], []

    def play_out(after):
        ends.append(after)
        return after.view(seat)["counts"][seat]

    assert len(game.legal(seat)) > 2
    assert search(seat, dict.fromkeys(game.legal(seat), 0), game.copy, play_out, playouts=60) == "draw"
    assert 50 <= len(ends) <= 60
