import math
import random

import pytest

from cardhall.stats.elo import expected_score
from cardhall.stats.intervals import elo_difference, win_interval


def chance(wins, matches, rate):
    return math.comb(matches, wins) * rate**wins * (1 - rate) ** (matches - wins)


def test_wilson_interval_matches_the_textbook_value():
    assert win_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_win_interval_reaches_the_ends_and_no_further():
    assert win_interval(0, 0) == (0, 1)
    assert win_interval(0, 7)[0] == 0
    assert win_interval(7, 7)[1] == 1


@pytest.mark.parametrize(("points", "matches"), [(-1, 5), (6, 5), (math.nan, 5)])
def test_impossible_points_are_refused(points, matches):
    with pytest.raises(ValueError, match="between 0 and the number of matches"):
        win_interval(points, matches)


@pytest.mark.parametrize("matches", [30, 100, 400])
def test_intervals_cover_the_truth_95_times_in_100(matches):
    rng = random.Random(1)
    gaps = [rng.uniform(-300, 300) for _ in range(40)]
    rate_covered = gap_covered = 0
    for wins in range(matches + 1):
        low, high = win_interval(wins, matches)
        estimate = elo_difference(wins, 0, matches - wins)
        for gap in gaps:
            weight = chance(wins, matches, expected_score(gap)) / len(gaps)
            rate_covered += weight * (low <= expected_score(gap) <= high)
            gap_covered += weight * (estimate.low <= gap <= estimate.high)
    assert rate_covered == pytest.approx(0.95, abs=0.01)
    assert gap_covered == pytest.approx(0.95, abs=0.012)


@pytest.mark.parametrize("record", [(0, 0, 0), (500, 0, 0), (0, 0, 500), (0, 9, 0)])
def test_elo_difference_is_always_finite(record):
    value, low, high = elo_difference(*record)
    assert -math.inf < low < value < high < math.inf


def test_a_clean_sweep_shows_who_is_stronger():
    assert elo_difference(8, 0, 0).low > 0


def test_three_wins_in_four_is_191_elo():
    assert elo_difference(7000, 1000, 2000).value == pytest.approx(190.8, abs=0.1)
