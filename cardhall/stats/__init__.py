"""The statistics of match results: intervals, sequential tests and ratings. A draw counts as half a win."""

from .bradley_terry import bradley_terry, pair_weight
from .elo import elo_changes, expected_score, pair_score
from .intervals import Estimate, elo_difference, win_interval
from .sprt import Sprt

__all__ = [
    "Estimate",
    "Sprt",
    "bradley_terry",
    "elo_changes",
    "elo_difference",
    "expected_score",
    "pair_score",
    "pair_weight",
    "win_interval",
]
