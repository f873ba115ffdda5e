"""The master against tacticians at a bigger table: `python -m benchmarks.tables GAME`. Exits with 1 on a miss.

Each deal is played from every seat, so a fourth tactician would win exactly an even share.
"""

import argparse
import sys
from time import process_time

from cardhall.rules import GAMES
from cardhall.stats import win_interval

from .review.table import Table

TARGETS = {"uno": 0.3, "uno-flip": 0.45, "uno-power-grab": 0.3}  # at four seats, by the printed rules
SECONDS_A_MOVE = 0.05


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.tables", description="Seat the master with tacticians.")
    parser.add_argument("game", choices=TARGETS)
    parser.add_argument("--seats", type=int, default=4)
    parser.add_argument("--family", action="store_true", help="play by the family rules")
    parser.add_argument("--rounds", type=int, default=2000)
    asked = parser.parse_args()
    game, seats = GAMES[asked.game], asked.seats
    table, won, moves = Table(game, seats, game.family_rules if asked.family else {}), 0.0, 0
    for number in range(1, asked.rounds + 1):
        deal, seat = divmod(number - 1, seats)
        played = table.play([table.bot("master" if each == seat else "tactician") for each in range(seats)], f"t{deal}")
        won += played.wins[seat]
        moves += sum(entry.seat == seat for entry in played.entries)
        if number % (25 * seats) == 0 or number == asked.rounds:
            low, high = win_interval(won, number)
            took = f"{1000 * process_time() / moves:.1f} ms a move"
            print(f"{table}: {won / number:.1%} ({low:.1%} to {high:.1%}) of {number:,} rounds, {took}", flush=True)
    target = TARGETS[asked.game] if seats == 4 and not asked.family else 0
    sys.exit(won / asked.rounds < target or low <= 1 / seats or process_time() / moves > SECONDS_A_MOVE)


if __name__ == "__main__":
    main()
