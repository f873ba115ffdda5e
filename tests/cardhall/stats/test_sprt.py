import math
import random

import pytest

from cardhall.stats.elo import expected_score
from cardhall.stats.sprt import Sprt


def chance_of_h1(test, gap):
    """Exact: follows every record that the test leaves open, until next to none is."""
    rate, open_records, accepted, matches = expected_score(gap), {0: 1.0}, 0.0, 0
    while sum(open_records.values()) > 1e-5:
        matches += 1
        after = {}
        for wins, chance in open_records.items():
            after[wins + 1] = after.get(wins + 1, 0) + chance * rate
            after[wins] = after.get(wins, 0) + chance * (1 - rate)
        verdicts = {wins: test.verdict_at(test.llr(wins, 0, matches - wins)) for wins in after}
        accepted += sum(chance for wins, chance in after.items() if verdicts[wins] == "h1")
        open_records = {wins: chance for wins, chance in after.items() if verdicts[wins] is None}
    return accepted


@pytest.mark.parametrize("test", [Sprt(0, 50), Sprt(-40, 40, alpha=0.01, beta=0.2), Sprt(100, 200, 0.1, 0.02)])
def test_error_rates_keep_to_alpha_and_beta(test):
    assert test.alpha * 0.7 < chance_of_h1(test, test.elo0) <= test.alpha
    assert test.beta * 0.7 < 1 - chance_of_h1(test, test.elo1) <= test.beta


def test_draws_only_make_the_test_more_careful():
    test, rng, wrong = Sprt(0, 100), random.Random(1), 0
    for _ in range(400):
        record = [0, 0, 0]
        while not (verdict := test.verdict_at(test.llr(*record))):
            record[rng.randrange(3)] += 1
        wrong += verdict == "h1"
    assert wrong / 400 < test.alpha


def test_the_default_bounds_are_log_19():
    assert Sprt().bounds == pytest.approx((-math.log(19), math.log(19)))
    assert Sprt().verdict_at(Sprt().llr(0, 0, 0)) is None


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"elo0": 20}, "elo1 .* must be above elo0"),
        ({"elo1": math.inf}, "elo1 must be a number"),
        ({"elo0": math.nan}, "elo0 must be a number"),
        ({"alpha": 0}, "alpha must be a chance"),
        ({"beta": 5}, "beta must be a chance"),
        ({"beta": "0.05"}, "beta must be a chance"),
    ],
)
def test_bad_values_are_named(values, message):
    with pytest.raises(ValueError, match=message):
        Sprt(**values)
