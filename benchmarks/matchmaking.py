"""The ladder's matchmaker beside a round robin, on bots of known strength: `python -m benchmarks.matchmaking`.

The matchmaker plays until it has placed every bot, and the round robin until every interval is within the same ±60 Elo.
The seeds are fixed, so any machine gives the same figures.
"""

import argparse
import random
from collections import Counter
from itertools import combinations
from statistics import fmean

from cardhall.stats import bradley_terry, expected_score
from ratings import matchmaker
from ratings.matchmaker import Contender

# As in UNO Flip: two anchors far apart, with bots below, between and above them.
ANCHORS = {0: 1500.0, 1: 2060.0}
WEAKEST, STRONGEST = 1100, 2500


class Field:
    """Bots whose matches are decided by their true strengths and luck."""

    def __init__(self, bots: int, seed: int) -> None:
        self.rng = random.Random(seed)
        self.truth = [*ANCHORS.values(), *(self.rng.uniform(WEAKEST, STRONGEST) for _ in range(bots))]
        self.wins: Counter[tuple[int, int]] = Counter()
        self.played: Counter[int] = Counter()
        self.contenders = dict.fromkeys(range(len(self.truth)), Contender.unknown(ANCHORS[0]))

    @property
    def matches(self) -> int:
        return self.wins.total()

    def play(self, one: int, other: int) -> None:
        won = self.rng.random() < expected_score(self.truth[one] - self.truth[other])
        self.wins[(one, other) if won else (other, one)] += 1
        self.played.update([one, other])

    def fit(self) -> None:
        results = [(winner, loser, wins, 0) for (winner, loser), wins in self.wins.items()]
        fit = bradley_terry(results, anchors=ANCHORS)
        for bot, information in matchmaker.information(results, fit).items():
            self.contenders[bot] = Contender(fit[bot], self.played[bot], information)

    def coverage(self) -> list[bool]:
        bots = self.contenders.keys() - ANCHORS
        return [
            self.contenders[bot].strength.low <= self.truth[bot] <= self.contenders[bot].strength.high for bot in bots
        ]

    def widest_margin(self) -> float:
        return max(contender.margin for contender in self.contenders.values())


def by_matchmaker(bots: int, seed: int) -> Field:
    field = Field(bots, seed)
    while True:
        everyone, before = list(field.contenders.values()), field.played.copy()
        unplaced = [bot for bot, contender in field.contenders.items() if not matchmaker.is_placed(contender, everyone)]
        if not unplaced:
            return field
        for bot in unplaced:
            contender = field.contenders[bot]
            others = {other: each for other, each in field.contenders.items() if other != bot}
            while field.played[bot] - before[bot] < matchmaker.batch_size(contender):
                field.play(bot, matchmaker.choose_opponent(contender, others, field.rng))
        field.fit()


def by_round_robin(bots: int, seed: int) -> Field:
    field = Field(bots, seed)
    while field.widest_margin() > matchmaker.TARGET_MARGIN:
        for one, other in combinations(field.contenders, 2):
            field.play(one, other)
        field.fit()
    return field


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bots", type=int, default=60)
    parser.add_argument("--fields", type=int, default=20)
    asked = parser.parse_args()
    means = []
    for method in (by_matchmaker, by_round_robin):
        fields = [method(asked.bots, seed) for seed in range(asked.fields)]
        means.append(fmean(field.matches for field in fields))
        covered = fmean(hit for field in fields for hit in field.coverage())
        widest = max(field.widest_margin() for field in fields)
        print(f"{method.__name__:16}{means[-1]:8,.0f} matches, widest ±{widest:.0f}, {covered:.1%} of intervals hold")
    print(f"The matchmaker needs {means[0] / means[1]:.2f} of a round robin's matches (target 0.5).")


if __name__ == "__main__":
    main()
