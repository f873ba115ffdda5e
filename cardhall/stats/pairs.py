"""A duel's pairs of matches: one deal, played twice with the bots' seats swapped."""

import math
from collections.abc import Iterable
from typing import NamedTuple, Self

from .elo import ELO_PER_LOGIT
from .intervals import Estimate
from .shares import share_of_deals

_SCORES = (0, 0.25, 0.5, 0.75, 1)


class Pairs(NamedTuple):
    """How many pairs gave the first bot 0, ½, 1, 1½ and 2 points."""

    lost: int = 0
    half_lost: int = 0
    level: int = 0
    half_won: int = 0
    won: int = 0

    @classmethod
    def of(cls, points: Iterable[float]) -> Self:
        """From the first bot's points in each pair."""
        halves = [round(2 * each) for each in points]
        return cls(*map(halves.count, range(5)))

    def plus(self, points: float) -> Self:
        return type(self)(*(count + (halves == round(2 * points)) for halves, count in enumerate(self)))

    @property
    def elo(self) -> Estimate:
        """The first bot's lead. One level pair is added, so that a clean sweep is finite too."""
        scores = [score for score, count in zip(_SCORES, self, strict=True) for _ in range(count)]
        shares = share_of_deals([*scores, 0.5], 2)
        return Estimate(*(ELO_PER_LOGIT * math.log(share / (1 - share)) for share in shares))

    def misfit(self, share: float) -> float:
        """How much less likely these pairs are, as a logarithm, if the first bot's true share is this.

        It takes the likeliest chances of the five results that have that mean (Owen's empirical likelihood, solved in
        its dual by bisection). A result that has not yet been seen may be given a chance, so a run of level pairs
        counts against a lead without proving anything at once.
        """
        seen = [(score - share, count) for score, count in zip(_SCORES, self, strict=True) if count]
        low, high = -1 / (1 - share), 1 / share
        for _ in range(30):
            tilt = (low + high) / 2
            if sum(count * gap / (1 + tilt * gap) for gap, count in seen) > 0:
                low = tilt
            else:
                high = tilt
        return math.fsum(count * math.log1p(tilt * gap) for gap, count in seen)
