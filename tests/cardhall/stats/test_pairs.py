"""The test on pairs. `python -m benchmarks.duels` simulates it at length."""

import math
import random
from functools import cache

import pytest

from cardhall.stats.elo import expected_score
from cardhall.stats.sprt import Pairs, Sprt

TEST = Sprt(0, 60)
llr = cache(TEST.llr_of_pairs)


def test_pairs_are_counted_by_their_points():
    assert Pairs.of([2, 1, 1, 0.5]).plus(0).plus(2) == Pairs(lost=1, half_lost=1, level=2, won=2)


def test_with_no_level_pairs_it_is_the_plain_test():
    assert TEST.llr_of_pairs(Pairs(lost=30, won=45)) == pytest.approx(TEST.llr(45, 0, 30))
    assert TEST.llr_of_pairs(Pairs()) == 0


def test_level_pairs_alone_end_it_once_a_lead_would_have_shown():
    assert Sprt().llr_of_pairs(Pairs(level=50)) == pytest.approx(50 * math.log(2 - 2 * expected_score(20)))
    assert [Sprt().verdict_at(Sprt().llr_of_pairs(Pairs(level=count))) for count in (49, 50)] == [None, "h0"]


@pytest.mark.parametrize("level", [0.6, 0.8])
@pytest.mark.parametrize(("gap", "wrong"), [(TEST.elo0, "h1"), (TEST.elo1, "h0")])
def test_error_rates_hold_when_most_pairs_are_level(level, gap, wrong):
    lead, rng, errors = expected_score(gap) - 0.5, random.Random(1), 0
    chances = [(1 - level) / 2 - lead, level, (1 - level) / 2 + lead]
    for _ in range(300):
        pairs = Pairs()
        while not (verdict := TEST.verdict_at(llr(pairs))):
            pairs = pairs.plus(rng.choices([0, 1, 2], chances)[0])
        errors += verdict == wrong
    assert errors / 300 <= 0.05 + 2 * math.sqrt(0.05 * 0.95 / 300)


def test_level_pairs_narrow_the_interval_and_a_sweep_is_finite():
    mostly_level, never_level = Pairs(5, 0, 90, 0, 5).elo, Pairs(50, 0, 0, 0, 50).elo
    assert never_level.low < 2 * mostly_level.low < mostly_level.value == 0
    assert 0 < Pairs(won=10).elo.low < Pairs(won=10).elo.value < 1000
