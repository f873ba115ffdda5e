"""The Elo scale and its update."""

import math
from collections.abc import Sequence

ELO_PER_LOGIT = 400 / math.log(10)


def expected_score(advantage: float) -> float:
    """The share of the points that goes to a player who is `advantage` Elo above its opponent."""
    odds = math.pow(10, -abs(advantage) / 400)  # never above 1, so no gap can overflow
    return (1 if advantage >= 0 else odds) / (1 + odds)


def pair_score(rank: int, other_rank: int) -> float:
    """What one seat scored against another at its table. Rank 1 is the best."""
    return 0.5 if rank == other_rank else float(rank < other_rank)


def elo_changes(ratings: Sequence[float], ranks: Sequence[int], ks: Sequence[float]) -> list[float]:
    """What each seat gains from one match: K/(n−1) × Σ(score − expected score) over its opponents."""
    if len(ratings) < 2 or not len(ratings) == len(ranks) == len(ks):
        raise ValueError("An Elo update needs a rating, a rank and a K for each of two or more seats.")
    seats = range(len(ratings))

    def surprise(seat: int) -> float:
        return sum(
            pair_score(ranks[seat], ranks[other]) - expected_score(ratings[seat] - ratings[other])
            for other in seats
            if other != seat
        )

    return [ks[seat] / (len(seats) - 1) * surprise(seat) for seat in seats]
