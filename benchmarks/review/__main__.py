"""Whether the review is right: `python -m benchmarks.review CHECK`. The seeds are fixed. Exits with 1 on a miss."""

import argparse
import sys

from cardhall.rules import GAMES

from . import advice, checks

CHECKS = {"calibration": checks.calibration, "order": checks.order, "noise": checks.noise, "speed": checks.speed}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.review", description="Check the review.")
    parser.add_argument("check", choices=[*CHECKS, "advice"])
    parser.add_argument("--game", choices=GAMES, action="append", help="only this game (may be repeated)")
    parser.add_argument("--seats", type=int, default=2)
    parser.add_argument("--family", action="store_true", help="play by the family rules")
    parser.add_argument("--rounds", type=int, help="in place of the check's own number")
    asked = parser.parse_args()
    if asked.check == "advice":
        sys.exit(not advice.check())
    met = []
    for game in map(GAMES.__getitem__, asked.game or GAMES):
        if asked.seats <= game.max_seats and (game.family_rules or not asked.family):
            table = checks.Table(game, asked.seats, game.family_rules if asked.family else {})
            met.append(CHECKS[asked.check](table, *filter(None, [asked.rounds])))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
