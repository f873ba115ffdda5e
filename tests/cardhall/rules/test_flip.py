"""The rules of Flip, at both paces."""

import pytest

from cardhall.rules import Result, get_game, new_game, tell
from cardhall.rules.engine import shuffled
from cardhall.rules.flip.cards import DECK, show
from tests.cardhall.rules.positions import flip, of_type, play, table


def beat(game, *actions):
    game.apply(0, actions[0])
    return tell(game.apply(1, actions[1]), None)


def seed_that_favours(seat):
    """A hand-set table has had one shuffle, the deal."""
    return next(seed for seed in range(20) if shuffled([0, 1], seed.to_bytes(32), 1)[0] == seat)


def test_the_cards_are_dealt_alternately_then_rows_are_filled_and_both_lay():
    order = show(shuffled(DECK, bytes(32), 0))
    game, events = get_game("flip").start(2, bytes(32))
    assert [event["cards"] for event in events[:2]] == [order[0:8:2], order[1:8:2]]
    assert [event["card"] for event in events[2:4]] == order[8:10]
    assert game.cards_left() == [53, 53]


def test_a_card_goes_one_rank_up_or_down_on_either_pile():
    game = flip(["6h 8s 7d 10c", "2c"], ["7c", "9d"])
    assert game.legal(0) == ["play 10c 1", "play 6h 0", "play 8s 0", "play 8s 1"]
    assert (game.legal(1), game.to_act) == ([], [0])


def test_king_and_ace_are_neighbours():
    assert flip(["kh ah", "5c"], ["ac", "kd"]).legal(0) == ["play ah 1", "play kh 0"]


def test_a_joker_goes_on_anything_and_anything_on_a_joker():
    game = flip(["joker", "2c"], ["joker", "9d"])
    assert (game.legal(0), game.legal(1)) == (["play joker 0", "play joker 1"], ["play 2c 0"])


def test_the_first_card_of_that_name_leaves_and_the_row_refills_at_its_end():
    game = flip(["6h 5c 6h 3c", "2c"], ["7c", "jd"], ["9s 9h", ""])
    assert game.legal(0) == ["play 6h 0"]
    play(game, "play 6h 0")
    assert table(game, "rows")[0] == ["5c", "6h", "3c", "9s"]


@pytest.mark.parametrize(
    ("identical", "tops", "open_to_call"),
    [
        ("rank", ["7c", "7d"], True),
        ("rank", ["joker", "joker"], True),
        ("rank", ["joker", "7d"], False),
        ("card", ["7c", "7d"], False),
        ("card", ["7c", "7c"], True),
        ("card", ["joker", "joker"], True),
    ],
)
def test_both_seats_may_call_flip_on_identical_tops_and_may_still_play(identical, tops, open_to_call):
    game = flip(["6h", "2c"], tops, identical=identical)
    assert ("flip" in game.legal(0), "flip" in game.legal(1)) == (open_to_call, open_to_call)
    assert "play 6h 0" in game.legal(0)


def test_a_call_puts_both_piles_under_the_other_deck_and_both_lay():
    game = flip(["2c 2d 2h 2s", "kc kd"], ["5c 6c 7c", "8d 7d"], ["3h 9h", ""])
    game.apply(0, "flip")
    assert table(game, "rows")[1] == ["kc", "kd", "5c", "6c"]
    assert (table(game, "tops"), show(game.decks[1])) == (["3h", "7c"], ["8d", "7d"])


def test_with_an_empty_deck_a_seat_lays_the_first_card_of_its_row():
    game = flip(["3h 2c", "kc kd kh ks"], ["7c", "7d"])
    assert of_type(game.apply(0, "flip"), "laid")[0] == {"seat": 0, "card": "3h", "from_row": True}


def test_when_stuck_both_swap_rows_if_a_deck_holds_a_card_that_fits():
    game = flip(["6h 2c 2d 2h", "kc kd kh ks"], ["7c", "jd"], ["2s 5c", "3c 3d 3h 3s"])
    play(game, "play 6h 0")
    assert table(game, "rows") == [["5c", "2c", "2d", "2h"], ["3c", "3d", "3h", "3s"]]
    assert table(game, "tops") == ["6h", "jd"]


def test_when_stuck_both_lay_if_no_card_in_the_decks_fits():
    game = flip(["6h 2c 2d 2h", "kc kd kh ks"], ["7c", "9d"], ["2s 3c", "jc"])
    assert of_type(play(game, "play 6h 0"), "row_swapped") == []
    assert table(game, "tops") == ["3c", "jc"]


def test_the_seat_with_no_cards_left_wins():
    game = flip(["6h", "2c 3c"], ["7c", "jd"])
    play(game, "play 6h 0")
    assert game.result == Result([1, 2], [0, 2], "won")


def test_running_out_together_in_a_lay_is_a_draw():
    game = flip(["6h 2c", "2d"], ["7c", "jd"])
    play(game, "play 6h 0")
    assert game.result == Result([1, 1], [0, 0], "drawn")


def test_only_live_play_is_a_race():
    games = [new_game("flip"), new_game("flip", **get_game("flip").rated_options), new_game("uno-flip")]
    assert [game.is_race(game.options) for game in games] == [True, False, False]


def test_a_choice_stays_unseen_until_the_beat_is_resolved():
    game = flip(["6h 5c", "10c 2d"], ["7c", "jd"], pace="beats")
    view = game.view(1)
    assert game.shown_action("play 6h 0") is None
    assert tell(game.apply(0, "play 6h 0"), 1) == [{"type": "chose", "seat": 0, "action": None}]
    assert (game.view(1), game.to_act, game.legal(0)) == (view, [1], [])
    events = tell(game.apply(1, "play 10c 1"), None)
    assert of_type(events, "beat_resolved")[0]["actions"] == ["play 6h 0", "play 10c 1"]
    assert (table(game, "tops"), game.moves) == (["6h", "10c"], 2)


def test_a_lone_choice_takes_effect_at_once_without_a_shuffle():
    game = flip(["6h 5c", "2d"], ["7c", "jd"], pace="beats")
    play(game, "play 6h 0")
    assert (table(game, "tops"), game.shuffles) == (["6h", "jd"], 1)


@pytest.mark.parametrize("first", [0, 1])
def test_a_shuffle_orders_the_beat_and_a_play_that_no_longer_fits_misses(first):
    game = flip(["6h 10c", "8d 10d"], ["7c", "jd"], pace="beats", seed=seed_that_favours(first))
    (missed,) = of_type(beat(game, "play 6h 0", "play 8d 0"), "missed")
    assert missed["seat"] == 1 - first
    assert missed["card"] in table(game, "rows")[1 - first]


def test_a_call_overtakes_a_play_and_ends_the_beat():
    game = flip(["6h 5c", "8d 2d"], ["7c", "7d"], ["", "4h"], pace="beats", seed=seed_that_favours(0))
    events = beat(game, "play 6h 0", "flip")
    assert [event["seat"] for event in of_type(events, "flip_called")] == [1]
    assert of_type(events, "placed") == of_type(events, "missed") == []
    assert game.shuffles == 2


@pytest.mark.parametrize(("first", "ranks"), [(0, [1, 2]), (1, [2, 1])])
def test_a_last_card_ends_the_beat(first, ranks):
    game = flip(["6h", "10c"], ["7c", "jd"], pace="beats", seed=seed_that_favours(first))
    beat(game, "play 6h 0", "play 10c 1")
    assert game.result.ranks == ranks


def test_a_choice_still_waiting_at_the_move_limit_is_dropped():
    game = flip(["6h", "10c 2d"], ["7c", "jd"], pace="beats", max_moves=1)
    play(game, "play 6h 0")
    assert game.result == Result([1, 2], [1, 2], "move_limit")
