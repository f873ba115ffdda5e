"""What playing each deal from both seats does for a duel: `python -m benchmarks.duels`.

First it simulates the default test on pairs, to check its error rates. Then it plays some small changes to a bot, and
simulates duels on those results, both in pairs and as single matches. Exits with 1 on a miss.
"""

import argparse
import math
import random
import sys
from collections.abc import Sequence
from functools import cache, partial
from hashlib import sha256
from statistics import fmean

from cardhall.bots import Choose
from cardhall.bots.match import BotMatch
from cardhall.rules import get_game
from cardhall.stats.elo import expected_score, pair_score
from cardhall.stats.sprt import Pairs, Sprt
from training import rule_bots

TEST = Sprt()
MOST_OF_THE_MATCHES = 1 / 3
BASE = rule_bots.Taste(1, 0.01, 2, 0, -30, 0, False, 99, True, "first")
SMALL_CHANGES = {
    "attacks a short hand": BASE._replace(attack_when_close=5),
    "challenges a long hand": BASE._replace(challenges_from=9),
    "sheds points more keenly": BASE._replace(points=0.15),
    "keeps pairs of a rank": BASE._replace(same_rank=-0.4),
}
llr_of_pairs = cache(TEST.llr_of_pairs)


def duel_in_pairs(chances: Sequence[float], rng: random.Random) -> tuple[str, int]:
    """The verdict and the matches, given the chance that a pair gives 0, ½, 1, 1½ and 2 points."""
    counts = [0] * 5
    while not (verdict := TEST.verdict_at(llr_of_pairs(Pairs(*counts)))):
        counts[rng.choices(range(5), chances)[0]] += 1
    return verdict, 2 * sum(counts)


def matches_singly(share: float, rng: random.Random) -> int:
    wins = losses = 0
    while not TEST.verdict_at(TEST.llr(wins, 0, losses)):
        won = rng.random() < share
        wins, losses = wins + won, losses + (not won)
    return wins + losses


def error_rates_hold(runs: int) -> bool:
    held, most = True, TEST.alpha + 2 * math.sqrt(TEST.alpha * (1 - TEST.alpha) / runs)
    for level in (0.5, 0.75, 0.9, 0.94):
        errors = []
        for gap, wrong in ((TEST.elo0, "h1"), (TEST.elo1, "h0")):
            lead, rng = expected_score(gap) - 0.5, random.Random(0)
            chances = [(1 - level) / 2 - lead, 0, level, 0, (1 - level) / 2 + lead]
            errors.append(fmean(duel_in_pairs(chances, rng)[0] == wrong for _ in range(runs)))
        print(f"{level:.0%} of pairs level: a false gain {errors[0]:.1%}, a missed gain {errors[1]:.1%}", flush=True)
        llr_of_pairs.cache_clear()
        held &= max(errors) <= most
    return held


def first_seats_points(bots: Sequence[Choose], deal: int, target_score: int) -> float:
    match = BotMatch(get_game("uno"), 2, sha256(b"%d" % deal).digest(), {"target_score": target_score})
    while (seat := match.next_to_ask()) is not None:
        if (action := bots[seat](match.turn(seat))) is not None:
            match.move(seat, action)
    assert match.referee.result
    return pair_score(*match.referee.result.ranks)


def pairs_save_enough(deals: int, runs: int) -> bool:
    enough = True
    for name, changed in SMALL_CHANGES.items():
        bots = [partial(rule_bots.play, taste) for taste in (changed, BASE)]
        for target, count in ((1, 5 * deals), (500, deals)):
            points = [
                first_seats_points(bots, deal, target) + 1 - first_seats_points(bots[::-1], deal, target)
                for deal in range(count)
            ]
            pairs, rng = Pairs.of(points), random.Random(0)
            paired = fmean(duel_in_pairs(pairs, rng)[1] for _ in range(runs))
            single = fmean(matches_singly(fmean(points) / 2, rng) for _ in range(runs))
            print(
                f"{name}, to {target}: {pairs.elo.value:+.0f} Elo, {pairs.level / count:.0%} of {count} pairs level. "
                f"{paired:,.0f} matches in pairs, {single:,.0f} singly ({paired / single:.2f})",
                flush=True,
            )
            enough &= paired <= MOST_OF_THE_MATCHES * single
    return enough


def main() -> None:
    parser = argparse.ArgumentParser(description="Check a duel's error rates, and the matches that pairs save.")
    parser.add_argument("--runs", type=int, default=1000, help="simulated duels for each error rate (0 for none)")
    parser.add_argument("--deals", type=int, default=300, help="pairs of whole matches for each change (0 for none)")
    asked = parser.parse_args()
    held = not asked.runs or error_rates_hold(asked.runs)
    saved = not asked.deals or pairs_save_enough(asked.deals, 100)
    sys.exit(not (held and saved))


if __name__ == "__main__":
    main()
