"""Each house bot against the one below it, in each game: `python -m benchmarks.house_bots`.

Two seats, the options of rated play, and the bots changing seats. A draw counts half. The quick bots play matches, each
on a new deal. Those that search play single rounds, each deal twice, which gives a clear answer far sooner. The seeds
are fixed and so are the budgets of the searches, so any machine gives the same shares. Exits with 1 on a miss.
"""

import argparse
import hashlib
import sys
from collections.abc import Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from itertools import pairwise
from typing import NamedTuple, NoReturn

from cardhall.bots import house_bots
from cardhall.local.loading import Bot, Report
from cardhall.local.match import LocalMatch
from cardhall.rules import GAMES, Options
from cardhall.stats.elo import pair_score
from cardhall.stats.intervals import win_interval

RUNGS = ("house:random", "house:eager", "house:tactician", "house:searcher", "house:master")
# Beyond an interval clear of 50%, the share that a bot must win against another.
TARGETS = {
    ("uno-flip", "house:tactician", "house:eager"): 0.9,
    ("uno-power-grab", "house:tactician", "house:eager"): 0.9,
    ("uno-flip", "house:master", "house:tactician"): 0.88,
}


class Played(NamedTuple):
    """How one bot did in a match."""

    rank: int
    score: int
    seconds: float
    moves: int


def fail(report: Report) -> NoReturn:
    raise RuntimeError(report.text)


def play_at_table(slug: str, names: Sequence[str], first_seat: int, deal: str, options: Options) -> list[Played]:
    """The bots sit in this order from `first_seat`, and their results come in the same order."""
    game, bots, seats = GAMES[slug], house_bots(slug), len(names)
    seated = [names[(seat - first_seat) % seats] for seat in range(seats)]
    match = LocalMatch(deal, game, seated, hashlib.sha256(deal.encode()).digest(), {**game.rated_options, **options})
    match.play_out([Bot(name, bots[name].choose) for name in seated], fail)
    result, turns = match.referee.result, match.referee.turns
    assert result is not None
    in_order = [(first_seat + place) % seats for place in range(seats)]
    return [Played(result.ranks[seat], result.scores[seat], match.thinking[seat], turns[seat]) for seat in in_order]


def play_match(slug: str, names: Sequence[str], options: Options, number: int) -> list[Played]:
    return play_at_table(slug, names, number % len(names), f"{slug} {names[0]} {number}", options)


def play_round(slug: str, names: Sequence[str], options: Options, number: int) -> list[Played]:
    """Each deal is played once from every seat. Flip has no rounds, so there it is a match."""
    deal, first_seat = divmod(number, len(names))
    one_round = {"target_score": 1} if GAMES[slug].has_rounds else {}
    return play_at_table(slug, names, first_seat, f"{slug} round {deal}", {**options, **one_round})


def play(slug: str, stronger: str, weaker: str, number: int, options: Options | None = None) -> float:
    """What the stronger bot scores in one match."""
    own, other = play_match(slug, [stronger, weaker], options or {}, number)
    return pair_score(own.rank, other.rank)


def share(points: float, count: int) -> str:
    low, high = win_interval(points, count)
    return f"{points / count:6.1%} ({low:.1%} to {high:.1%}) of {count:,}"


def time_a_move(results: Sequence[Played]) -> str:
    return f"{1000 * sum(each.seconds for each in results) / sum(each.moves for each in results):.1f} ms a move"


def compare(pool: Executor, slug: str, names: tuple[str, str], count: int, whole: bool) -> bool:
    """Print how the first bot does against the second, and say whether that meets its target."""
    in_rounds = GAMES[slug].has_rounds and not whole
    results = list(pool.map(partial(play_match if whole else play_round, slug, names, {}), range(count), chunksize=10))
    points = sum(pair_score(own.rank, other.rank) for own, other in results)
    met = win_interval(points, count)[0] > 0.5 and points / count >= TARGETS.get((slug, *names), 0)
    lead = sum(own.score - other.score for own, other in results) / count
    print(
        f"{slug:15} {names[0]:15} v {names[1]:15} {share(points, count)}",
        f"rounds, {lead:+.1f} points a round," if in_rounds else "matches,",
        time_a_move([own for own, _ in results]),
        " met" if met else " MISSED",
        flush=True,
    )
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description="Play each house bot against the one below it.")
    parser.add_argument("--game", choices=GAMES, action="append", help="only this game (may be repeated)")
    parser.add_argument("--bot", help="only this bot, such as house:master")
    parser.add_argument("--against", help="its opponent (default: the bot below it)")
    parser.add_argument("--matches", type=int, default=300, help="for the quick bots (default 300; 0 for none)")
    parser.add_argument("--searches", type=int, default=300, help="rounds for the others (default 300; 0 for none)")
    parser.add_argument("--whole", action="store_true", help="those play whole matches too, and not single rounds")
    parser.add_argument("--jobs", type=int, help="processes (default: one for each core)")
    asked = parser.parse_args()
    missed = False
    with ProcessPoolExecutor(asked.jobs) as pool:
        for slug in asked.game or GAMES:
            for weaker, bot in pairwise(house_bots(slug)[name] for name in RUNGS):
                count = asked.matches if bot.quick else asked.searches
                if count and asked.bot in (None, bot.name):
                    names = bot.name, asked.against or weaker.name
                    missed |= not compare(pool, slug, names, count, bot.quick or asked.whole)
    sys.exit(missed)


if __name__ == "__main__":
    main()
