"""Each house bot against the one below it, in each game: `python -m benchmarks.house_bots`.

Two seats, the options of rated play, a new deal for every match and the bots changing seats. A draw counts half. The
seeds are fixed and so are the searcher's budgets, so any machine gives the same figures. Exits with 1 on a miss.
"""

import argparse
import hashlib
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise
from typing import NoReturn

from cardhall.bots import house_bots
from cardhall.kit.loading import Bot
from cardhall.kit.local import LocalMatch
from cardhall.kit.mistakes import Mistake
from cardhall.rules import GAMES, Options
from cardhall.stats import pair_score, win_interval

# Beyond an interval clear of 50%, the share that a bot must win.
TARGETS = {("uno-flip", "house:tactician"): 0.9, ("uno-power-grab", "house:tactician"): 0.9}


def fail(mistake: Mistake) -> NoReturn:
    raise RuntimeError(mistake.report)


def play(slug: str, stronger: str, weaker: str, number: int, options: Options | None = None) -> float:
    """What the stronger bot scores in one match."""
    seat, game, bots = number % 2, GAMES[slug], house_bots(slug)
    names = [weaker, stronger] if seat else [stronger, weaker]
    seed = hashlib.sha256(f"{slug} {stronger} {number}".encode()).digest()
    match = LocalMatch(str(number), game, names, seed, {**game.rated_options, **(options or {})})
    match.play_out([Bot(name, bots[name].choose) for name in names], fail)
    result = match.referee.result
    assert result is not None
    return pair_score(result.ranks[seat], result.ranks[1 - seat])


def main() -> None:
    parser = argparse.ArgumentParser(description="Play each house bot against the one below it.")
    parser.add_argument("--game", choices=GAMES, action="append", help="only this game (may be repeated)")
    parser.add_argument("--matches", type=int, default=1000, help="for the quick bots (default 1000)")
    parser.add_argument("--searches", type=int, default=200, help="matches for the searcher (default 200; 0 for none)")
    parser.add_argument("--jobs", type=int, help="processes (default: one for each core)")
    asked = parser.parse_args()
    missed = False
    with ProcessPoolExecutor(asked.jobs) as pool:
        for slug in asked.game or GAMES:
            for weaker, bot in pairwise(house_bots(slug).values()):
                if not (matches := asked.matches if bot.quick else asked.searches):
                    continue
                points = sum(pool.map(partial(play, slug, bot.name, weaker.name), range(matches), chunksize=10))
                low, high = win_interval(points, matches)
                met = low > 0.5 and points / matches >= TARGETS.get((slug, bot.name), 0)
                missed |= not met
                print(
                    f"{slug:15} {bot.name:15} v {weaker.name:15} {points / matches:6.1%} ({low:.1%} to {high:.1%})"
                    f" of {matches:,} matches  {'met' if met else 'MISSED'}",
                    flush=True,
                )
    sys.exit(missed)


if __name__ == "__main__":
    main()
