"""95% intervals for a win rate and for the Elo gap between two players."""

import math
from typing import NamedTuple

from .elo import ELO_PER_LOGIT

Z95 = 1.959963984540054


class Estimate(NamedTuple):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


def win_interval(points: float, matches: float) -> tuple[float, float]:
    """Wilson's 95% interval for the share of points won. With no matches it is (0, 1)."""
    if not 0 <= points <= matches:
        raise ValueError(f"Points must be between 0 and the number of matches ({matches}), not {points}.")
    if matches == 0:
        return 0.0, 1.0
    padded = matches + Z95**2
    centre = (points + Z95**2 / 2) / padded
    margin = Z95 * math.sqrt(points * (matches - points) / matches + Z95**2 / 4) / padded
    return (centre - margin if points else 0.0), (centre + margin if points < matches else 1.0)


def elo_difference(wins: float, draws: float, losses: float) -> Estimate:
    """How many Elo a player with this record is above its opponent.

    This is Wilson's interval on the Elo scale. Each side is given half a point first, so a clean sweep is finite too.
    """
    won, lost = wins + draws / 2 + 0.5, losses + draws / 2 + 0.5
    value = ELO_PER_LOGIT * math.log(won / lost)
    margin = ELO_PER_LOGIT * 2 * math.asinh(Z95 / 2 * math.sqrt(1 / won + 1 / lost))
    return Estimate(value, value - margin, value + margin)
