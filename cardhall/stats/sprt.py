"""Wald's sequential probability ratio test: play until the evidence is enough, with known error rates."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

from .elo import ELO_PER_LOGIT, expected_score
from .intervals import Estimate
from .shares import share_of_deals

MAX_ELO = 1000

_SCORES = (0, 0.25, 0.5, 0.75, 1)


class Pairs(NamedTuple):
    """How many pairs gave the first bot 0, ½, 1, 1½ and 2 points. A pair is one deal, played from both seats."""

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


@dataclass(frozen=True, slots=True)
class Sprt:
    """Decides whether a player is `elo1` above its opponent ("h1") or only `elo0` ("h0").

    `alpha` is the chance of "h1" when the truth is `elo0`, and `beta` that of "h0" when it is `elo1`.
    """

    elo0: float = 0
    elo1: float = 20
    alpha: float = 0.05
    beta: float = 0.05

    def __post_init__(self) -> None:
        for name in ("elo0", "elo1"):
            value = getattr(self, name)
            if not isinstance(value, int | float) or not abs(value) <= MAX_ELO:
                raise ValueError(f"{name} must be a number from -{MAX_ELO} to {MAX_ELO}, not {value!r}.")
        for name in ("alpha", "beta"):
            value = getattr(self, name)
            if not isinstance(value, int | float) or not 0 < value < 0.5:
                raise ValueError(f"{name} must be a chance above 0 and below 0.5, such as 0.05, not {value!r}.")
        if self.elo1 <= self.elo0:
            raise ValueError(f"elo1 ({self.elo1:g}) must be above elo0 ({self.elo0:g}).")

    @property
    def bounds(self) -> tuple[float, float]:
        """The log-likelihood ratios at which the test stops, for "h0" and for "h1"."""
        return math.log(self.beta) - math.log1p(-self.alpha), math.log1p(-self.beta) - math.log(self.alpha)

    def llr(self, wins: float, draws: float, losses: float) -> float:
        """The log-likelihood ratio of `elo1` to `elo0`.

        It is exact without draws. Counting a draw as half a win and half a loss only makes the test more careful.
        """
        per_win = math.log(expected_score(self.elo1) / expected_score(self.elo0))
        per_loss = math.log(expected_score(-self.elo1) / expected_score(-self.elo0))
        return (wins + draws / 2) * per_win + (losses + draws / 2) * per_loss

    def llr_of_pairs(self, pairs: Pairs) -> float:
        """The same for deals that were played from both seats. The more of them are level, the more the rest say."""
        return pairs.misfit(expected_score(self.elo0)) - pairs.misfit(expected_score(self.elo1))

    def verdict_at(self, llr: float) -> Literal["h0", "h1"] | None:
        """The decision, or None while more matches are needed."""
        lower, upper = self.bounds
        if llr >= upper:
            return "h1"
        return "h0" if llr <= lower else None
