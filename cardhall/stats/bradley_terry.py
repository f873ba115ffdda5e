"""Bradley–Terry strengths: the ratings that best explain all the results at once, in whatever order they came."""

import math
from collections.abc import Hashable, Iterable
from statistics import fmean
from typing import NamedTuple, TypeVar

from .elo import ELO_PER_LOGIT, expected_score
from .intervals import Z95, Estimate
from .precision import Precision, dot

Player = TypeVar("Player", bound=Hashable)
Record = tuple[int, int, float, float]

# The standard deviation of a strength before any match, in Elo. It keeps an unbeaten player finite.
PRIOR_ELO = 500
MAX_STEPS = 100


def pair_weight(seats: int) -> float:
    """How much of a match each pair of seats at one table is worth.

    A seat's results against its table rise and fall together. This weight gives their sum its true variance.
    """
    return 3 / (seats + 1)


def bradley_terry(results: Iterable[tuple[Player, Player, float, float]]) -> dict[Player, Estimate]:
    """Each player's strength in Elo above the mean of the field, with its 95% interval.

    A result is `(one, other, one's points, other's points)`, for one match or for many between those two.
    """
    index: dict[Player, int] = {}
    records: list[Record] = []
    for one, other, won, lost in results:
        if one == other or not (0 <= won < math.inf and 0 <= lost < math.inf):
            raise ValueError(f"A result needs two players and points of 0 or more, not {(one, other, won, lost)}.")
        records.append((index.setdefault(one, len(index)), index.setdefault(other, len(index)), won, lost))
    if not records:
        return {}
    size = len(index)
    logits, precision = fit_logits(Prior([0.0] * size, [(ELO_PER_LOGIT / PRIOR_ELO) ** 2] * size), records)
    centre, estimates = fmean(logits), {}
    for player, logit, variance in zip(index, logits, precision.variances(), strict=True):
        value, margin = ELO_PER_LOGIT * (logit - centre), ELO_PER_LOGIT * Z95 * math.sqrt(variance)
        estimates[player] = Estimate(value, value - margin, value + margin)
    return estimates


class Prior(NamedTuple):
    """What is assumed of each player's strength before any match, in logits."""

    means: list[float]
    precisions: list[float]


def fit_logits(prior: Prior, records: list[Record]) -> tuple[list[float], Precision]:
    """Newton's method. A step is halved until it helps, since a whole one can overshoot on lopsided records."""
    logits = prior.means
    cost = _cost(logits, prior, records)
    for _ in range(MAX_STEPS):
        gradient, precision = _slope(logits, prior, records)
        step = precision.solve(gradient, tolerance=1e-3)
        if dot(gradient, step) < 1e-9:
            break
        for halvings in range(30):
            trial = [logit + change / 2**halvings for logit, change in zip(logits, step, strict=True)]
            if (trial_cost := _cost(trial, prior, records)) < cost:
                logits, cost = trial, trial_cost
                break
        else:
            break
    return logits, precision


def _cost(logits: list[float], prior: Prior, records: list[Record]) -> float:
    """Minus the log of the posterior."""
    cost = sum(precision * (logit - mean) ** 2 for logit, mean, precision in zip(logits, *prior, strict=True)) / 2
    for one, other, won, lost in records:
        gap = logits[one] - logits[other]
        cost += (won + lost) * math.log1p(math.exp(-abs(gap))) + (lost * gap if gap > 0 else -won * gap)
    return cost


def _slope(logits: list[float], prior: Prior, records: list[Record]) -> tuple[list[float], Precision]:
    gradient = [precision * (mean - logit) for logit, mean, precision in zip(logits, *prior, strict=True)]
    edges = []
    for one, other, won, lost in records:
        share = expected_score(ELO_PER_LOGIT * (logits[one] - logits[other]))
        surprise = won - (won + lost) * share
        gradient[one] += surprise
        gradient[other] -= surprise
        edges.append((one, other, (won + lost) * share * (1 - share)))
    return gradient, Precision(len(logits), edges, prior.precisions)
