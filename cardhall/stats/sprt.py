"""Wald's sequential probability ratio test: play until the evidence is enough, with known error rates."""

import math
from dataclasses import dataclass
from typing import Literal

from .elo import expected_score
from .intervals import check_record
from .pairs import Pairs

MAX_ELO = 1000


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
        check_record(wins, draws, losses)
        per_win = math.log(expected_score(self.elo1) / expected_score(self.elo0))
        per_loss = math.log(expected_score(-self.elo1) / expected_score(-self.elo0))
        return (wins + draws / 2) * per_win + (losses + draws / 2) * per_loss

    def llr_of_pairs(self, pairs: Pairs) -> float:
        """The same for deals that were played from both seats. The more of them are level, the more the rest say."""
        return pairs.misfit(expected_score(self.elo0)) - pairs.misfit(expected_score(self.elo1))

    def verdict(self, wins: float, draws: float, losses: float) -> Literal["h0", "h1"] | None:
        return self.verdict_at(self.llr(wins, draws, losses))

    def verdict_at(self, llr: float) -> Literal["h0", "h1"] | None:
        """The decision, or None while more matches are needed."""
        lower, upper = self.bounds
        if llr >= upper:
            return "h1"
        return "h0" if llr <= lower else None
