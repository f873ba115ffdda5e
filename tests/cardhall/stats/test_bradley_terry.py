import math
import random
from itertools import combinations
from statistics import mean

import pytest

from cardhall.stats.bradley_terry import bradley_terry, pair_weight
from cardhall.stats.precision import Precision


def play(rng, strengths, seats):
    """One table. Gumbel luck makes every pair at it follow the Elo curve."""
    table = rng.sample(range(len(strengths)), seats)
    table.sort(key=lambda player: -strengths[player] * math.log(10) / 400 + math.log(rng.expovariate(1)))
    return [(better, worse, pair_weight(seats), 0) for better, worse in combinations(table, 2)]


@pytest.mark.parametrize(
    ("players", "seats", "matches", "fields"), [(2, 2, 60, 800), (10, 2, 200, 120), (10, 5, 60, 100), (320, 2, 6000, 1)]
)
def test_intervals_cover_the_true_strengths_95_times_in_100(players, seats, matches, fields):
    rng, covered = random.Random(1), []
    for _ in range(fields):
        strengths = [rng.gauss(0, 120) for _ in range(players)]
        fit = bradley_terry(result for _ in range(matches) for result in play(rng, strengths, seats))
        centre = mean(strengths)
        covered += [low <= strengths[player] - centre <= high for player, (_, low, high) in fit.items()]
    assert mean(covered) == pytest.approx(0.95, abs=0.025)


def test_a_long_record_gives_the_gap_that_it_implies():
    fit = bradley_terry([("a", "b", 7500, 2500), ("c", "b", 2500, 7500)])
    assert [fit[name].value for name in "abc"] == pytest.approx([190.8, 0, -190.8], abs=0.1)


def test_the_unbeaten_and_the_unconnected_stay_finite():
    fit = bradley_terry([("a", "b", 1e6, 0), ("b", "c", 1e6, 0), ("x", "y", 0, 0)])
    assert fit["a"].value > fit["b"].value > fit["c"].value
    assert all(-5000 < low < value < high < 5000 for value, low, high in fit.values())


def test_sampled_variances_see_a_club_that_barely_meets_the_rest():
    clubs = [(one, other, 5.0) for one, other in combinations(range(60), 2) if one // 10 == other // 10]
    precision = Precision(60, [*clubs, (0, 10, 0.25), (10, 20, 0.25)], [0.12] * 60)
    for sampled, exact in zip(precision.sampled_variances(), precision.exact_variances(), strict=True):
        assert math.sqrt(sampled / exact) == pytest.approx(1, abs=0.3)
        assert exact > 10 / max(precision.diagonal)


def test_no_results_give_no_strengths():
    assert bradley_terry([]) == {}


def test_a_player_cannot_meet_itself():
    with pytest.raises(ValueError, match="two players"):
        bradley_terry([("a", "a", 1, 0)])
