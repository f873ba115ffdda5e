"""Chooses Elo's K by simulation: `python -m benchmarks.ratings`.

Newcomers of known strength join a settled ladder, and half-way through each gets a new version of another strength.
For each choice of K, this prints the root-mean-square distance, in Elo, between rating and true strength after so
many matches, and its mean over all of them.
"""

import math
import random
from itertools import product
from statistics import fmean

from cardhall.stats.elo import elo_changes, expected_score

SPREAD = 200  # the standard deviation of true strengths
SETTLED_ERROR = 30  # how far off the opponents' own ratings are
NEW_VERSION_AT, NEW_VERSION_SPREAD = 500, 100
NEWCOMERS = 400
CHECKPOINTS = (30, 100, 500, 600, 1000)
CHOICES = [(32, 0, 32), (16, 0, 16), *product((32, 64, 96), (30,), (4, 8, 16))]


def errors(provisional_k: float, provisional_matches: int, settled_k: float) -> list[float]:
    """The error after each match. Every choice of K sees the same players and the same luck."""
    rng = random.Random(0)
    squares = [0.0] * CHECKPOINTS[-1]
    for _ in range(NEWCOMERS):
        strength, rating = rng.gauss(0, SPREAD), 0.0
        for match in range(CHECKPOINTS[-1]):
            if match == NEW_VERSION_AT:
                strength += rng.gauss(0, NEW_VERSION_SPREAD)
            opponent = rng.gauss(0, SPREAD)
            ranks = (1, 2) if rng.random() < expected_score(strength - opponent) else (2, 1)
            k = provisional_k if match < provisional_matches else settled_k
            rating += elo_changes((rating, rng.gauss(opponent, SETTLED_ERROR)), ranks, (k, settled_k))[0]
            squares[match] += (rating - strength) ** 2
    return [math.sqrt(square / NEWCOMERS) for square in squares]


def main() -> None:
    print("first K  for  then K", *(f"{f'after {matches}':>11}" for matches in CHECKPOINTS), "      mean")
    for choice in CHOICES:
        error = errors(*choice)
        figures = [*(error[matches - 1] for matches in CHECKPOINTS), fmean(error)]
        print("{:7} {:4} {:7}".format(*choice), *(f"{figure:11.1f}" for figure in figures), flush=True)


if __name__ == "__main__":
    main()
