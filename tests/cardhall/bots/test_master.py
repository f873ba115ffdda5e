"""What the master sees beyond the searcher. `python -m benchmarks.house_bots` measures how strong it is."""

from random import Random

import pytest

from benchmarks.house_bots import play_round
from benchmarks.house_rules import setups
from cardhall.bots.search import race
from cardhall.bots.uno.master.trust import Beliefs
from cardhall.rules import GAMES
from tests.cardhall.bots.turns import choice
from tests.cardhall.rules.positions import classic, flip, play, power_grab, uno_flip

MANY = "green-1 green-2 green-3 green-4 green-5"


def test_a_race_ends_early_when_one_action_is_plainly_best_and_at_its_budget_when_none_is():
    def run(worth):
        deals = []

        def try_deal(racing):
            deals.append(racing)
            return [worth[action] + len(deals) % 2 for action in racing]

        return race(list(worth), try_deal, lambda: len(deals) < 30, noise=0.1), deals

    assert run({"a": 0, "b": 1}) == ("b", [["a", "b"]] * 4)
    best, deals = run({"a": 0, "b": 1, "c": 1.001})
    assert (best, len(deals), deals[-1]) == ("c", 30, ["b", "c"])


@pytest.mark.parametrize("table", [classic, power_grab, uno_flip])
def test_the_master_finds_the_run_that_takes_it_out(table):
    game = table("red-skip blue-skip green-reverse blue-reverse green-9", "yellow-2 yellow-3")
    for _ in range(5):
        play(game, choice("master", game))
    assert game.scores[0] > 0


def test_in_uno_flip_it_draws_rather_than_let_the_other_seat_out():
    game = uno_flip("blue-7 green-2 green-3", "blue-1/purple-skip-everyone")
    assert choice("searcher", game) == "play blue-7"
    assert choice("master", game) == "draw"


@pytest.mark.parametrize(("rest", "answer"), [("red-1 red-2 red-3 red-4", "challenge"), ("blue-1 blue-2", "accept")])
def test_in_uno_flip_it_reads_a_bluff_from_the_backs(rest, answer):
    game = uno_flip(f"wild-draw-two {rest}", MANY)
    assert choice("master", game, seat=1, events=play(game, "play wild-draw-two blue")) == answer


def test_in_power_grab_it_takes_the_fourth_tower_and_keeps_a_wild():
    game = power_grab(f"red-4-bang red-2 wild-draw-four {MANY}", "blue-1 blue-2 blue-3", towers=dict.fromkeys("uno", 0))
    assert choice("master", game) == "play red-4-bang"
    play(game, "play red-4-bang")
    assert choice("master", game) == "keep wild-draw-four uno"


@pytest.mark.parametrize(("ahead", "action"), [(True, "play 6h 0"), (False, "play 8h 0")])
def test_in_flip_it_brings_on_a_call_only_when_behind(ahead, action):
    long = " ".join(rank + suit for rank in ("2", "3", "j", "q", "k") for suit in "cd")
    game = flip(["6h 8h 5s", "ac ad"], ["7c", "8d"], ("", long) if ahead else (long, ""), pace="beats")
    assert choice("master", game) == action


def test_it_takes_a_seat_to_hold_the_colour_that_it_named():
    game = classic("wild blue-9", "red-1 red-2", MANY)
    beliefs, rng = Beliefs(type(game), 1, game.options), Random(0)
    beliefs.read(play(game, "play wild blue uno"), game.view(1))
    held = [beliefs.deal(rng).view(0)["hand"][0] for _ in range(100)]
    assert 70 < sum(face.startswith(("blue", "wild")) for face in held) < 100


def test_at_a_bigger_table_it_stops_the_next_seat_from_going_out():
    hands = "blue-7 blue-skip green-3 green-2", "blue-1/purple-skip-everyone", "red-1 red-2 red-3"
    assert choice("master", uno_flip(*hands, discard="blue-5", draw="green-9")) == "play blue-skip"
    assert choice("master", uno_flip(*hands, discard="red-7", draw="green-9")) == "draw"


@pytest.mark.slow
@pytest.mark.parametrize("slug", GAMES)
def test_the_master_plays_legally_under_every_rule_and_at_every_size_of_table(slug):
    game = GAMES[slug]
    others = [{"reverse_skips": False}] if game.has_rounds else [{"pace": "live"}, {"identical": "card"}]
    sizes = [2, 3, 2, 10, 2, 5] if game.has_rounds else [2]
    for number, options in enumerate([{}, *others, *setups(game).values()]):
        names = ["house:master"] * sizes[number % len(sizes)]
        assert sum(each.moves for each in play_round(slug, names, options | {"max_moves": 30}, number)) > 0
