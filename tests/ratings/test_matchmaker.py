import math
import random
from collections import Counter
from itertools import combinations
from statistics import fmean

import pytest

from benchmarks.matchmaking import blend, simulate, true_strengths
from cardhall.stats.elo import expected_score
from cardhall.stats.intervals import elo_difference
from ratings import matchmaker
from ratings.all_play_all import BASE_BOT, AllPlayAll
from ratings.matchmaker import Contender


def strengths(*results, field="eabc", owners=None):
    return AllPlayAll(results, set(field), "e", owners or {}).strengths


def margin(estimate):
    return estimate.high - estimate.value


def test_two_players_have_the_interval_of_their_record():
    expected = [1500 + figure for figure in elo_difference(240, 0, 160)]
    assert strengths(("a", "e", 240, 160), field="ea")["a"] == pytest.approx(expected, abs=2)


def test_many_matches_against_a_favourite_opponent_gain_little():
    rest = [("a", "e", 100, 100), ("a", "c", 60, 140), ("b", "e", 100, 100), ("c", "e", 100, 100), ("b", "c", 100, 100)]
    even, farmed = (strengths(("a", "b", 9 * times, times), *rest)["a"] for times in (20, 2000))
    assert farmed.value == pytest.approx(even.value, abs=5)


def test_an_unplayed_pairing_widens_the_interval_unless_the_two_may_never_meet():
    results = [(one, other, 5000, 5000) for one, other in combinations("eabc", 2) if one + other != "ab"]
    assert margin(strengths(*results)["a"]) > 40
    assert margin(strengths(*results, owners={"a": 1, "b": 1})["a"]) < 10


def test_a_player_outside_the_field_moves_no_one_in_it_and_one_opponent_says_little():
    field = [(one, other, 600, 400) for one, other in combinations("abce", 2)]
    with_person = strengths(*field, ("person", "a", 5000, 5000))
    assert margin(with_person.pop("person")) > 100
    assert with_person == strengths(*field)


def test_an_unbeaten_player_is_surely_far_ahead():
    field = [(one, other, 200, 200) for one, other in combinations("abce", 2)]
    fit = strengths(*field, *(("x", other, 15, 0) for other in "abce"), *(("y", other, 13, 2) for other in "abce"))
    assert fit["x"].low > fit["y"].value


def meetings(field, count=60, busy=()):
    met, rng = Counter(), random.Random(0)
    for _ in range(count):
        if opponent := matchmaker.choose_opponent(Contender(1800, 0.3), field, met, set(busy), rng):
            met[opponent] += 1
    return met


def test_every_opponent_is_met_alike_at_first_whatever_its_strength():
    field = {name: Contender(strength, 0.3) for name, strength in zip("abc", (1000, 1800, 2100), strict=True)}
    assert meetings(field, 15) == dict.fromkeys("abc", 5)
    later = meetings(field, 200)
    assert later["a"] < later["c"] < later["b"]


def test_a_slow_or_busy_opponent_neither_takes_the_time_nor_is_forgotten():
    assert meetings({"quick": Contender(1800, 0.3), "slow": Contender(1800, 40)})["slow"] == 1
    assert meetings({"free": Contender(1800, 0.3), "busy": Contender(1800, 0.3)}, busy={"busy"}) == {"free": 7}


@pytest.mark.parametrize(
    ("matches", "own", "shared", "wants"),
    [
        (0, math.inf, math.inf, True),
        (20, 50, 30, True),
        (200, 59, 30, False),
        (200, 70, 30, True),
        (200, 100, 95, False),  # it is the base bot that must play
        (1000, 70, 30, False),
        (100, 520, 30, False),  # it has never won
    ],
)
def test_placement_ends_at_the_target_or_when_more_matches_would_be_wasted(matches, own, shared, wants):
    assert bool(matchmaker.matches_wanted(matches, own, shared)) is wants


@pytest.mark.slow
def test_intervals_hold_among_bots_whose_results_go_in_circles():
    names = [BASE_BOT, "house:tactician", *"abcdefg"]

    def lead(i, j):
        return (0, 450, 100, 150, 200, 250, 300, 350, 400)[i] + 70 * math.sin(2 * (i - j))

    styles = {
        one: {other: expected_score(lead(i, j) - lead(j, i)) for j, other in enumerate(names) if i != j}
        for i, one in enumerate(names)
    }
    holds = []
    for seed in range(40):
        ladder, matches = simulate(shares := blend(styles, 12, seed), seed, at_once=9)
        holds += ladder.holds(true_strengths(shares, ladder.field))
        assert max(map(ladder.margin, ladder.field)) < 65
        assert matches < 1000
    assert fmean(holds) > 0.9
