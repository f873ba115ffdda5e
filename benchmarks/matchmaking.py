"""Whether the ladder's intervals hold, and what a placement costs: `python -m benchmarks.matchmaking`.

It measures the win shares among ten quick UNO bots. Simulated servers are then given those bots in different
orders, and each interval is checked against the strength that an endless all-play-all would give. A field of 100 is
made by blending the ten. The seeds are fixed, so any machine gives the same figures. Exits with 1 on a miss.
"""

import argparse
import hashlib
import json
import math
import random
import sys
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from statistics import fmean

from cardhall.bots import house_bots
from cardhall.local.loading import Bot
from cardhall.local.match import LocalMatch
from cardhall.rules import GAMES
from cardhall.stats.bradley_terry import bradley_terry
from cardhall.stats.elo import expected_score, pair_score
from ratings import matchmaker
from ratings.all_play_all import BASE_BOT, BASE_STRENGTH, AllPlayAll
from ratings.matchmaker import Contender

from .house_bots import fail
from .styles import SOURCES

Shares = dict[str, dict[str, float]]
"""By bot and then by opponent, the share of their matches that the bot wins."""

HOUSE = (BASE_BOT, "house:tactician")
TARGET = 0.93
HOUSE_SECONDS, HOSTED_SECONDS = 0.04, 0.3


def measure(matches: int) -> Shares:
    bots = [Bot(name, house_bots("uno")[name].choose) for name in HOUSE]
    for name in (name for name in SOURCES if name != "hoarder"):  # a bot that never wins has no finite strength
        exec(SOURCES[name], module := {})
        bots.append(Bot(name, module["choose"]))
    shares: Shares = defaultdict(dict)
    for one, other in combinations(bots, 2):
        share = fmean(_score(one, other, number) for number in range(matches))
        shares[one.name][other.name], shares[other.name][one.name] = share, 1 - share
    return shares


def _score(one: Bot, other: Bot, number: int) -> float:
    deal, seated = f"{one.name} {other.name} {number}", [other, one] if number % 2 else [one, other]
    seed, game = hashlib.sha256(deal.encode()).digest(), GAMES["uno"]
    match = LocalMatch(deal, game, [bot.name for bot in seated], seed, game.rated_options)
    match.play_out(seated, fail)
    ranks = match.referee.result.ranks
    return pair_score(ranks[number % 2], ranks[1 - number % 2])


def true_strengths(shares: Shares, field: Sequence[str]) -> dict[str, float]:
    """By the definition: the fit to a million matches of every pair."""
    results = [(a, b, 1e6 * shares[a][b], 1e6 * shares[b][a]) for a, b in combinations(field, 2)]
    fit = bradley_terry(results)
    return {bot: BASE_STRENGTH + each.value - fit[BASE_BOT].value for bot, each in fit.items()}


def true_strength_outside(shares: Shares, bot: str, field: dict[str, float]) -> float:
    """The strength at which it would be expected to win as much against the field as it does."""
    won = sum(shares[bot][other] for other in field)
    return bisect(range(4000), won, key=lambda own: sum(expected_score(own - theirs) for theirs in field.values()))


def _lead(share: float) -> float:
    share = min(max(share, 0.005), 0.995)
    return 400 * math.log10(share / (1 - share))


def cycles(shares: Shares) -> tuple[float, float]:
    """How far the best fit misses a pairing in Elo (root mean square), and the `PAIRING_WORTH` that that implies."""
    truth, pairs = true_strengths(shares, list(shares)), list(combinations(shares, 2))
    miss = math.sqrt(fmean((_lead(shares[a][b]) - truth[a] + truth[b]) ** 2 for a, b in pairs))
    expected = {(a, b): expected_score(truth[a] - truth[b]) for a, b in pairs}
    return miss, 1 / fmean((shares[a][b] - p) ** 2 / (p * (1 - p)) for (a, b), p in expected.items())


def blend(real: Shares, size: int, seed: int) -> Shares:
    """Each new bot has a real one's style and a skill of its own. Noise for each pair makes the cycles no weaker."""
    rng, names = random.Random(seed), list(real)
    bots = {name: (name, 0.0) for name in HOUSE}
    bots |= {f"bot{number}": (rng.choice(names), rng.gauss(0, 100)) for number in range(size - len(bots))}
    shares: Shares = defaultdict(dict)
    for (a, (style, skill)), (b, (other_style, other_skill)) in combinations(bots.items(), 2):
        share = expected_score(_lead(real[style].get(other_style, 0.5)) + skill - other_skill + rng.gauss(0, 45))
        shares[a][b], shares[b][a] = share, 1 - share
    return shares


class SimulatedLadder:
    """The server's own fit and matchmaker, with matches decided by the win shares."""

    def __init__(self, shares: Shares, seed: int) -> None:
        self.shares, self.rng = shares, random.Random(seed)
        self.field: list[str] = []
        self.outsiders: list[str] = []
        self.won: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.met: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.matches = 0
        self._fit()

    def add(self, *bots: str, outside: bool = False) -> int:
        """Play until the ladder is quiet again. Returns how many matches that took."""
        (self.outsiders if outside else self.field).extend(bots)
        before = self.matches
        while wanted := {bot: more for bot in self.field + self.outsiders if (more := self._wanted(bot))}:
            contenders = {bot: self._contender(bot) for bot in self.field}
            while wanted := {bot: more for bot, more in wanted.items() if more > 0}:
                bot = max(wanted, key=wanted.__getitem__)
                others = {other: each for other, each in contenders.items() if other != bot}
                other = matchmaker.choose_opponent(self._contender(bot), others, self.met[bot], set(), self.rng)
                self._play(bot, other)
                wanted[bot] -= 1
                wanted[other] = wanted.get(other, 0) - (bot in self.field)
            self._fit()
        return self.matches - before

    def _contender(self, bot: str) -> Contender:
        strength = self.strengths[bot].value if bot in self.strengths else BASE_STRENGTH
        return Contender(strength, HOUSE_SECONDS if bot in HOUSE else HOSTED_SECONDS)

    def _wanted(self, bot: str) -> int:
        matches = sum(self.met[bot][other] for other in self.field)
        if bot == BASE_BOT:
            return matchmaker.base_matches_wanted(matches, len(self.field) - 1, self.shared_margin)
        return matchmaker.matches_wanted(matches, self.margin(bot), self.shared_margin)

    def _play(self, one: str, other: str) -> None:
        winner, loser = (one, other) if self.rng.random() < self.shares[one][other] else (other, one)
        self.won[winner][loser] += 1
        self.met[one][other] = self.met[other][one] = self.met[one][other] + 1
        self.matches += 1

    def _fit(self) -> None:
        results = [(a, b, self.won[a][b], self.won[b][a]) for a in self.met for b in self.met[a] if a < b]
        fit = AllPlayAll(results, set(self.field), BASE_BOT, {})
        self.strengths, self.shared_margin = fit.strengths, fit.shared_margin

    def margin(self, bot: str) -> float:
        return self.strengths[bot].high - self.strengths[bot].value if bot in self.strengths else math.inf

    def holds(self, truth: dict[str, float]) -> list[bool]:
        return [self.strengths[bot].low <= truth[bot] <= self.strengths[bot].high for bot in truth if bot != BASE_BOT]


def simulate(shares: Shares, seed: int, at_once: int = 1) -> tuple[SimulatedLadder, int]:
    """Bots arrive in a random order, and the last comes alone. Returns the ladder, and the matches that it caused."""
    ladder, uploads = SimulatedLadder(shares, seed), [bot for bot in shares if bot not in HOUSE]
    ladder.rng.shuffle(uploads)
    ladder.field += HOUSE
    for start in range(0, len(uploads) - 1, at_once):
        ladder.add(*uploads[:-1][start : start + at_once])
    return ladder, ladder.add(uploads[-1])


def report(title: str, holds: list[bool], margins: list[float], matches: list[int]) -> bool:
    within = fmean(margin <= matchmaker.TARGET_MARGIN for margin in margins)
    print(
        f"{title:34}{fmean(holds):7.1%} of {len(holds):5,} intervals hold (target {TARGET:.0%}); "
        f"{within:.0%} are within ±{matchmaker.TARGET_MARGIN}; the last bot took {fmean(matches):.0f} matches",
        flush=True,
    )
    return fmean(holds) >= TARGET


def check_fields(title: str, fields: Sequence[Shares], at_once: int = 1) -> bool:
    holds, margins, matches = [], [], []
    for seed, shares in enumerate(fields):
        ladder, last = simulate(shares, seed, at_once)
        holds += ladder.holds(true_strengths(shares, ladder.field))
        margins += [ladder.margin(bot) for bot in ladder.field if bot != BASE_BOT]
        matches.append(last)
    return report(title, holds, margins, matches)


def check_outsiders(shares: Shares, servers: int) -> bool:
    """A remote bot is placed against the field without joining it."""
    holds, margins, matches, bots = [], [], [], [bot for bot in shares if bot not in HOUSE]
    for seed in range(servers):
        ladder, remote = SimulatedLadder(shares, seed), random.Random(seed).sample(bots, 3)
        ladder.add(*(bot for bot in shares if bot not in remote))
        field = true_strengths(shares, ladder.field)
        matches += [ladder.add(bot, outside=True) for bot in remote]
        holds += ladder.holds({bot: true_strength_outside(shares, bot, field) for bot in remote})
        margins += map(ladder.margin, remote)
    return report("Three of them as remote bots", holds, margins, matches)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=100, help="for each pair of the real bots")
    parser.add_argument("--shares", type=Path, help="a JSON file of win shares, which is written if it is missing")
    parser.add_argument("--servers", type=int, default=200, help="for the real bots; larger fields get fewer")
    asked = parser.parse_args()
    saved = asked.shares and asked.shares.exists()
    real = json.loads(asked.shares.read_text()) if saved else measure(asked.matches)
    if asked.shares and not saved:
        asked.shares.write_text(json.dumps(real))
    for title, shares in (("the real bots", real), ("a field of 100", blend(real, 100, 0))):
        miss, worth = cycles(shares)
        print(f"Among {title}, the best fit misses a pairing by {miss:.0f} Elo, and one is worth {worth:.0f} matches.")
    met = [
        check_fields(f"The {len(real)} real bots", [real] * asked.servers),
        check_outsiders(real, asked.servers),
        check_fields("Fields of 30", [blend(real, 30, seed) for seed in range(asked.servers // 4)], 9),
        check_fields("Fields of 100", [blend(real, 100, seed) for seed in range(asked.servers // 5)], 49),
    ]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
