"""The master against tacticians at a bigger table: `python -m benchmarks.tables GAME`. Exits with 1 on a miss.

Each deal is played from every seat, so a fourth tactician would win exactly an even share.
A target is met only if the whole 95% interval is above it.
"""

import argparse
import sys
from time import process_time

from cardhall.bots.uno.master.trust import Beliefs
from cardhall.referee import Referee
from cardhall.rules import GAMES

from .review.table import Table, mean_of_groups, reshuffled

TARGETS = {"uno": 0.3, "uno-flip": 0.45, "uno-power-grab": 0.3}  # at four seats
SECONDS_A_MOVE = 0.05


def show_every_hand(referee: Referee) -> None:
    """The master's deals get the true hands, which shows how much it loses by not knowing them."""
    Beliefs.deal = lambda _, rng: reshuffled(referee.game, rng)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.tables", description="Seat the master with tacticians.")
    parser.add_argument("game", choices=TARGETS)
    parser.add_argument("--seats", type=int, default=4)
    parser.add_argument("--family", action="store_true", help="play by the family rules")
    parser.add_argument("--open-hands", action="store_true", help="let the master see every hand")
    parser.add_argument("--deals", type=int, default=500)
    asked = parser.parse_args()
    game, seats = GAMES[asked.game], asked.seats
    table, deals, moves = Table(game, seats, game.family_rules if asked.family else {}), [], 0
    for deal in range(1, asked.deals + 1):
        deals.append([])
        for seat in range(seats):
            bots = [table.bot("master" if each == seat else "tactician") for each in range(seats)]
            played = table.play(bots, f"table {deal}", show_every_hand if asked.open_hands else None)
            deals[-1].append(played.wins[seat])
            moves += sum(entry.seat == seat for entry in played.entries)
        if deal % 50 == 0 or deal == asked.deals:
            share, error = mean_of_groups(deals)
            took = f"{1000 * process_time() / moves:.1f} ms a move"
            print(f"{table}: {share:.1%} ± {error:.1%} of {deal * seats:,} rounds, {took}", flush=True)
    target = TARGETS[asked.game] if seats == 4 else 1 / seats
    sys.exit(share - error < target or process_time() / moves > SECONDS_A_MOVE)


if __name__ == "__main__":
    main()
