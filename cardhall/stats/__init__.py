"""The statistics of match results: intervals, sequential tests and ratings. A draw counts as half a win."""

from .bradley_terry import bradley_terry, pair_weight
from .elo import elo_changes, expected_score, pair_score
from .intervals import Estimate, elo_difference, win_interval
from .shares import lead_on_deals, matches_for_margin, share_margin, share_of_deals
from .sprt import Pairs, Sprt

__all__ = [
    "Estimate",
    "Pairs",
    "Sprt",
    "bradley_terry",
    "elo_changes",
    "elo_difference",
    "expected_score",
    "lead_on_deals",
    "matches_for_margin",
    "pair_score",
    "pair_weight",
    "share_margin",
    "share_of_deals",
    "win_interval",
]
