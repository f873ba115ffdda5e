"""Shares of points from deals that were each played from every seat.

The matches of one deal rise and fall together, so the deal is what is counted. A deal's score is the share of its
matches' points that a bot took, from 0 to 1.
"""

import math
from collections.abc import Sequence

from .intervals import Z95, Estimate, win_interval

# A few deals can all come out alike by chance. So the spread is estimated as if this many more deals had been played
# whose matches were independent.
_PRIOR_DEALS = 4


def share_of_deals(scores: Sequence[float], matches_per_deal: float) -> Estimate:
    """The mean score, with Wilson's 95% interval for as many independent matches as the deals are worth."""
    if not scores:
        return Estimate(0.0, 0.0, 1.0)
    share, matches = math.fsum(scores) / len(scores), len(scores) * matches_per_deal
    padded = (share * matches + 1) / (matches + 2)
    one_match = padded * (1 - padded)
    worth = one_match / _variance_of_mean(scores, one_match / matches_per_deal)
    if share in (0, 1):
        worth = min(worth, matches)  # a clean sweep has no spread, and is no more certain for that
    return Estimate(share, *win_interval(share * worth, worth))


def lead_on_deals(leads: Sequence[float], matches_per_deal: float) -> Estimate:
    """How far one bot's share is above another's, from its lead on each deal that both played."""
    if not leads:
        return Estimate(0.0, -1.0, 1.0)
    lead = math.fsum(leads) / len(leads)
    margin = Z95 * math.sqrt(_variance_of_mean(leads, 0.5 / matches_per_deal))
    return Estimate(lead, lead - margin, lead + margin)


def share_margin(matches: int) -> float:
    """Half the width of the 95% interval that a middling share will have after this many independent matches."""
    return Z95 / 2 / math.sqrt(matches + Z95**2)


def matches_for_margin(margin: float) -> int:
    """The fewest matches for which `share_margin` is no more than this."""
    return max(1, math.ceil((Z95 / 2 / margin) ** 2 - Z95**2))


def _variance_of_mean(values: Sequence[float], prior: float) -> float:
    """It is widened by the first term of Student's correction, since few deals tell their own spread poorly."""
    mean = math.fsum(values) / len(values)
    squares = math.fsum([(value - mean) ** 2 for value in values])
    freedom = len(values) - 1 + _PRIOR_DEALS
    return (squares + _PRIOR_DEALS * prior) / freedom / len(values) * (1 + (Z95**2 + 1) / (4 * freedom)) ** 2
