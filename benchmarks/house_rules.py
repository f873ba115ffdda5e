"""The tactician against the eager bot under each house rule: `python -m benchmarks.house_rules`.

Two seats, matches to 500, a new deal for every match and the bots changing seats. Exits with 1 on a miss.
"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from cardhall.rules import GAMES, Game, Options
from cardhall.stats.intervals import win_interval

from .house_bots import play

TARGET = 0.6  # for the lower end of the interval


def setups(game: type[Game]) -> dict[str, Options]:
    """Each house rule alone, at each of its other values or both ends of its range, and then the family rules."""
    found = {}
    for option in game.known_options:
        if option.house_rule:
            for value in option.choices or ((option.least, option.most) if option.most else (True,)):
                if value != option.default:
                    found[f"{option.name}={str(value).lower()}"] = {option.name: value}
    return found | ({"family rules": dict(game.family_rules)} if game.family_rules else {})


def main() -> None:
    parser = argparse.ArgumentParser(description="Play the tactician against the eager bot under each house rule.")
    parser.add_argument("--game", choices=GAMES, action="append", help="only this game (may be repeated)")
    parser.add_argument("--matches", type=int, default=200, help="for each rule (default 200)")
    parser.add_argument("--jobs", type=int, help="processes (default: one for each core)")
    asked = parser.parse_args()
    missed = False
    with ProcessPoolExecutor(asked.jobs) as pool:
        for slug in asked.game or GAMES:
            for name, options in setups(GAMES[slug]).items():
                match = partial(play, slug, "house:tactician", "house:eager", options=options)
                points = sum(pool.map(match, range(asked.matches), chunksize=10))
                low, high = win_interval(points, asked.matches)
                missed |= low < TARGET
                share, verdict = points / asked.matches, "MISSED" if low < TARGET else "met"
                print(f"{slug:15} {name:25} {share:6.1%} ({low:.1%} to {high:.1%})  {verdict}", flush=True)
    sys.exit(missed)


if __name__ == "__main__":
    main()
