"""Estimates strengths: the ratings that would best explain an endless all-play-all with the ladder's field.

The field is the bots that the server can always deal a match to. Each has a style that suits some opponents, so a
rating misses a pairing's true share by some amount, however many matches are played. We treat that miss as random.
Further matches against one opponent then count for less and less, and an interval covers the pairings that have not
been played as well as luck. This module is pure, so that benchmarks/matchmaking.py can simulate it.
"""

import math
import random
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import Final, Generic, TypeVar

from cardhall.stats.bradley_terry import Prior, fit_logits
from cardhall.stats.elo import ELO_PER_LOGIT
from cardhall.stats.intervals import Z95, Estimate
from cardhall.stats.precision import Precision, dot

K = TypeVar("K", bound=Hashable)
Result = tuple[K, K, float, float]
"""Two players, and the points that each has taken from the other."""

BASE_BOT: Final = "house:eager"
BASE_STRENGTH: Final = 1500.0
# Endless matches against one opponent say as much about a player as single matches against this many others.
# benchmarks/matchmaking.py measures it for real bots, and this is on the cautious side.
PAIRING_WORTH = 10
# Precisions before any match: one for a spread of 1,000 Elo, which keeps an unbeaten player finite, and one that no
# results can move.
_PRIOR, _FIXED = (ELO_PER_LOGIT / 1000) ** 2, 1e12
# In a larger field, a random sample of about this many opponents stands for all of them.
_OPPONENTS_SAMPLED = 100


class AllPlayAll(Generic[K]):
    """`results` has each pair once. Two players with the same owner never meet, so no pairing of theirs counts.

    The field is rated from its own matches alone. Everyone else is then rated against it.
    """

    def __init__(self, results: Sequence[Result[K]], field: set[K], base: K, owners: Mapping[K, int | None]) -> None:
        self._field, self._owners = field, owners
        self._logits: dict[K, float] = {}
        self._variances: dict[K, float] = {}
        self._shared = 0.0
        inside = [result for result in results if result[0] in field and result[1] in field]
        linked = _linked_to(base, inside)
        if len(linked) > 1:
            self._rate_field([result for result in inside if result[0] in linked], base)
        elif any(base in result[:2] for result in results):
            self._logits[base] = self._variances[base] = 0
        if others := [result for result in results if not (result[0] in linked and result[1] in linked)]:
            self._rate_others(others)

    @property
    def strengths(self) -> dict[K, Estimate]:
        strengths = {}
        for player, logit in self._logits.items():
            value, margin = BASE_STRENGTH + ELO_PER_LOGIT * logit, _margin(self._variances[player])
            strengths[player] = Estimate(value, value - margin, value + margin)
        return strengths

    @property
    def shared_margin(self) -> float:
        """The part of every interval that is doubt about how far the whole field stands from the base bot."""
        return _margin(self._shared) if len(self._logits) > 1 else math.inf

    def _may_meet(self, one: K, other: K) -> bool:
        return self._owners.get(one) is None or self._owners[one] != self._owners.get(other)

    def _rate_field(self, results: Sequence[Result[K]], base: K) -> None:
        """An estimate's variance about the endless all-play-all is its own variance less that of the all-play-all."""
        played = _Weighted(results)
        size, origin = len(played.index), played.index[base]
        logits, sampled = fit_logits(Prior([0.0] * size, played.priors), played.records)
        rng, kept = random.Random(0), min(1, _OPPONENTS_SAMPLED / size)
        pairings = [
            (i, j, PAIRING_WORTH / kept * _information(logits[i] - logits[j]))
            for (one, i), (other, j) in combinations(played.index.items(), 2)
            if rng.random() < kept and self._may_meet(one, other)
        ]
        endless = Precision(size, pairings, played.endless_priors)
        variances = zip(_variances_from(origin, sampled), _variances_from(origin, endless), strict=True)
        for player, logit, (ours, its) in zip(played.index, logits, variances, strict=True):
            self._logits[player], self._variances[player] = logit - logits[origin], ours - its
        self._variances[base] = 0
        total = sum(endless.diagonal)
        gap = [weight / total - (i == origin) for i, weight in enumerate(endless.diagonal)]
        self._shared = dot(gap, sampled.solve(gap, 1e-6)) - dot(gap, endless.solve(gap, 1e-6))

    def _rate_others(self, results: Sequence[Result[K]]) -> None:
        played, known = _Weighted(results), dict(self._logits)
        centre, players = fmean(known.values()) if known else 0, list(played.index)
        prior = Prior(
            [known.get(player, centre) for player in players],
            [_FIXED if player in known else own for player, own in zip(players, played.priors, strict=True)],
        )
        logits, precision = fit_logits(prior, played.records)
        for i, variance in enumerate(precision.variances(centred=not known)):
            if (player := players[i]) in known:
                continue
            if opponents := [logit for other, logit in known.items() if self._may_meet(player, other)]:
                met = zip(precision.neighbours[i], precision.weights[i], strict=True)
                shares = {players[j]: weight / precision.diagonal[i] for j, weight in met if players[j] in known}
                endless = PAIRING_WORTH * sum(_information(logits[i] - logit) for logit in opponents)
                endless = endless * max(1, len(self._field) / len(known)) + played.endless_priors[i]
                # Results against the field share the all-play-all's misses, and results against others don't.
                from_field = sum(shares.values()) + played.priors[i] / precision.diagonal[i]
                variance += (1 - 2 * from_field) / endless + self._inherited(shares)
            self._logits[player], self._variances[player] = logits[i], variance

    def _inherited(self, shares: Mapping[K, float]) -> float:
        """The variance that a player takes from doubt about the opponents that it is measured against."""
        own = (share**2 * max(0, self._variances[other] - self._shared) for other, share in shares.items())
        return self._shared + sum(own)


class _Weighted(Generic[K]):
    """Results with each pair's matches scaled down to what they are worth, and each player's prior with them."""

    def __init__(self, results: Sequence[Result[K]]) -> None:
        self.index: dict[K, int] = {}
        self.records: list[tuple[int, int, float, float]] = []
        pairs: defaultdict[int, list[float]] = defaultdict(list)
        for one, other, won, lost in results:
            i, j = (self.index.setdefault(player, len(self.index)) for player in (one, other))
            scale = _worth(won + lost) / (won + lost)
            self.records.append((i, j, won * scale, lost * scale))
            pairs[i].append(won + lost)
            pairs[j].append(won + lost)
        self.priors = [_PRIOR * sum(map(_worth, counts)) / sum(counts) for counts in pairs.values()]
        self.endless_priors = [_PRIOR * PAIRING_WORTH / fmean(counts) for counts in pairs.values()]


def _worth(matches: float) -> float:
    return matches * PAIRING_WORTH / (matches + PAIRING_WORTH - 1)


def _information(gap: float) -> float:
    """What one match says about a gap in logits: the variance of its result."""
    odds = math.exp(-abs(gap))
    return odds / (1 + odds) ** 2


def _margin(variance: float) -> float:
    """The usual margin, bent like Wilson's, since for an unbeaten player the usual one reaches far too low.

    The 3 puts the low end close to that of the exact binomial interval.
    """
    return ELO_PER_LOGIT * 3 * math.asinh(Z95 * math.sqrt(max(variance, 0)) / 3)


def _variances_from(origin: int, precision: Precision) -> list[float]:
    """The variance of each player's gap from one of them."""
    of_the_mean = 1 / sum(precision.priors)
    column = precision.solve([float(i == origin) for i in range(precision.size)], 1e-9)
    return [
        own + column[origin] - 2 * covariance + of_the_mean
        for own, covariance in zip(precision.variances(), column, strict=True)
    ]


def _linked_to(start: K, results: Sequence[Result[K]]) -> set[K]:
    """The players that some chain of results joins to this one."""
    opponents: defaultdict[K, set[K]] = defaultdict(set)
    for one, other, *_ in results:
        opponents[one].add(other)
        opponents[other].add(one)
    linked, newest = {start}, {start}
    while newest := set().union(*(opponents[player] for player in newest)) - linked:
        linked |= newest
    return linked
