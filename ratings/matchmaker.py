"""Decides who needs more ladder matches, and against whom. It is pure, so that it can be simulated."""

import math
import random
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from cardhall.stats import Estimate, expected_score
from cardhall.stats.bradley_terry import ANCHORED_PRIOR_ELO
from cardhall.stats.elo import ELO_PER_LOGIT
from cardhall.stats.intervals import Z95

K = TypeVar("K", bound=Hashable)

# A version is placed once its interval reaches no further than this from its strength, in Elo.
TARGET_MARGIN = 60
MOST_MATCHES = 600
# An even match says the most, and this many of them would just reach the target.
FEWEST_MATCHES = 130
# Across a wider gap the weaker side wins under 3 matches in 100, and even MOST_MATCHES would not reach the target.
WIDEST_GAP = 650
# A house bot that searches costs seconds a match, so it plays only until its order is clear. After this much CPU
# time it need only be clear of the quick players, since two that search can take very long to tell apart.
FEWEST_SLOW_MATCHES, MOST_SLOW_MATCHES, MOST_SLOW_SECONDS = 20, 150, 90
_FIRST_BATCH = 8


@dataclass(frozen=True, slots=True)
class Contender:
    """A player's present version, as the last fit saw it."""

    strength: Estimate
    matches: int = 0
    information: float = 0
    """What its own matches say of it, if its opponents' strengths were exact: 1 / variance, in Elo."""
    slow: bool = False
    """It is a house bot that searches."""
    seconds: float = 1
    """About how much CPU time a match of its takes."""

    @classmethod
    def unknown(cls, guess: float) -> "Contender":
        margin = Z95 * ANCHORED_PRIOR_ELO
        return cls(Estimate(guess, guess - margin, guess + margin))

    @property
    def margin(self) -> float:
        return self.strength.high - self.strength.value

    @property
    def variance(self) -> float:
        return (self.margin / Z95) ** 2

    @property
    def inherited_variance(self) -> float:
        """The part that comes from doubt about its opponents. More matches against them would not lessen it."""
        return max(0, self.variance - 1 / (self.information + ANCHORED_PRIOR_ELO**-2))


def information(results: Iterable[tuple[K, K, float, float]], fit: Mapping[K, Estimate]) -> dict[K, float]:
    """Each player's `Contender.information`, from the results that gave `fit`."""
    totals = dict.fromkeys(fit, 0.0)
    for one, other, won, lost in results:
        amount = (won + lost) * _match_information(fit[one].value - fit[other].value)
        totals[one] += amount
        totals[other] += amount
    return totals


def is_placed(contender: Contender, field: Sequence[Contender]) -> bool:
    """Whether the ladder has no more to learn of it at a fair price. `field` is everyone on the ladder."""
    others = (other for other in field if other is not contender)
    if contender.slow:
        costly = contender.matches * contender.seconds >= MOST_SLOW_SECONDS
        rivals = (other for other in others if (not costly if other.slow else _sure(other)))
        in_order = all(_apart(contender.strength, other.strength) for other in rivals)
        enough = FEWEST_SLOW_MATCHES if in_order else MOST_SLOW_MATCHES
        return contender.matches >= enough or contender.margin <= TARGET_MARGIN
    if contender.matches < FEWEST_MATCHES:  # anchors too, so that they earn an Elo rating
        return False
    if contender.margin <= TARGET_MARGIN or contender.matches >= MOST_MATCHES:
        return True
    return not any(
        _sure(other) and abs(other.strength.value - contender.strength.value) < WIDEST_GAP for other in others
    )


def batch_size(contender: Contender) -> int:
    """How many matches it may play before its strength is fitted again, and its opponents are chosen anew."""
    if contender.slow:
        return _FIRST_BATCH // 2
    if contender.matches < FEWEST_MATCHES:
        return max(_FIRST_BATCH, min(contender.matches, FEWEST_MATCHES - contender.matches))
    missing = contender.matches * ((contender.margin / TARGET_MARGIN) ** 2 - 1)
    return max(_FIRST_BATCH, min(math.ceil(missing), contender.matches // 3, MOST_MATCHES - contender.matches))


def choose_opponent(contender: Contender, candidates: Mapping[K, Contender], rng: random.Random) -> K:
    """One of those that teach most for their cost. The choice varies, so that no one opponent's style decides."""
    worth = [
        _variance_reduction(contender, other) / max(contender.seconds, other.seconds) for other in candidates.values()
    ]
    best = max(worth)
    return rng.choices(list(candidates), [(each / best) ** 4 for each in worth])[0]


def _variance_reduction(contender: Contender, other: Contender) -> float:
    """About how much one match between them would take off the contender's variance.

    Neighbours inherit the same doubt, and can't settle it between themselves. So once that is most of the
    contender's variance, an anchor further off teaches more than a neighbour does.
    """
    weight = _match_information(contender.strength.value - other.strength.value)
    common = min(contender.inherited_variance, other.inherited_variance)
    own = max(contender.variance - common, 1)  # an anchor has none, and just meets whoever is nearest
    return weight * own**2 / (1 + weight * (own + other.variance - common))


def _match_information(gap: float) -> float:
    weaker = expected_score(-abs(gap))
    return weaker * (1 - weaker) / ELO_PER_LOGIT**2


def _sure(contender: Contender) -> bool:
    return contender.margin <= 2 * TARGET_MARGIN


def _apart(one: Estimate, other: Estimate) -> bool:
    return one.low > other.high or one.high < other.low
