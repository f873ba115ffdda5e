"""Are the chances calibrated, do the losses order the house bots, and are the mistakes real?"""

from collections import defaultdict
from itertools import pairwise
from operator import itemgetter
from random import Random
from statistics import fmean
from time import process_time

from cardhall.bots.flip.tactician import Habits
from cardhall.bots.uno.playout import by_habit, next_mover
from cardhall.review import Totals
from cardhall.rules import Event, Game
from cardhall.rules.uno.game import Uno

from .table import Table, mean_of_groups, reshuffled, wins

WEAKEST_FIRST = ("random", "eager", "tactician", "searcher", "master")
# How often each sits in the mixed field. The two that search are slow, and play much like the tactician.
FIELD = (4, 17, 17, 1, 1)
TOLERANCE = 0.05
SECONDS_A_ROUND = 3
PLAYOUTS = 60


def calibration(table: Table, rounds: int = 2000) -> bool:
    """In each tenth of the range, the mean chance that was given against the share of those positions that were won.

    Every position counts once. Taking the same number from each round would favour short rounds, which the leader wins.
    """
    tenths = [defaultdict(list) for _ in range(10)]  # outcome less chance, by round
    positions = 0
    for number in range(rounds):
        deal = f"chances {number}"
        played = table.play(list(map(table.bot, Random(deal).choices(WEAKEST_FIRST, FIELD, k=table.seats))), deal)
        for position in played.review(only=())["chances"][:-1]:
            positions += 1
            for chance, won in zip(position, played.wins, strict=True):
                tenths[min(9, int(10 * chance))][number].append(won - chance)
    gaps = [mean_of_groups(tenth.values()) for tenth in tenths if tenth]
    print(f"{table}: {positions:,} positions of {rounds:,} rounds. Outcome less chance, by tenth, in points:")
    print(" ", *(f"{100 * gap:+.1f}±{100 * error:.1f}" for gap, error in gaps))
    return _verdict(all(abs(gap) <= TOLERANCE for gap, _ in gaps))


def order(table: Table, rounds: int = 50) -> bool:
    """Each bot's mean loss against tacticians, on the same deals. It also times the review of those seats."""
    losses = []
    for name in WEAKEST_FIRST:
        totals, seconds = Totals(), []
        for number in range(rounds):
            bots, seat = [table.bot("tactician")] * table.seats, number % table.seats
            bots[seat] = table.bot(name)
            played, began = table.play(bots, f"o{number}"), process_time()
            totals.add(played.review(only=[seat])["seats"][seat], {})
            seconds.append(process_time() - began)
        losses.append(totals.loss)
        mistakes = sum(kind["count"] for kind in totals.kinds)
        print(
            f"{table}: {name:9} loses {totals.loss:.3%} a decision, with {mistakes} mistakes in {totals.decisions:,}.",
            f"Its seat took {fmean(seconds):.2f} s of CPU a round, and at most {max(seconds):.2f} s",
            flush=True,
        )
    return _verdict(all(weaker > stronger for weaker, stronger in pairwise(losses)))


def speed(table: Table, rounds: int = 20) -> bool:
    """The CPU time of whole reviews, of rounds between an eager bot and tacticians."""
    seconds = []
    for number in range(rounds):
        played = table.play([table.bot("eager"), *[table.bot("tactician")] * (table.seats - 1)], f"s{number}")
        began = process_time()
        played.review()
        seconds.append(process_time() - began)
    print(f"{table}: {fmean(seconds):.2f} s a round, and at most {max(seconds):.2f} s")
    return _verdict(max(seconds) < SECONDS_A_ROUND)


def noise(table: Table, rounds: int = 400) -> bool:
    """Play on from each mistake of an eager bot's or a tactician's, after the move played and after the better one.

    Tacticians play these to the end, so the judge has no say. Small mistakes must turn out real as well as large ones.
    """
    rng, tacticians, found = Random(0), [table.bot("tactician")] * (table.seats - 1), []
    for number in range(rounds):
        played = table.play([table.bot("tactician" if number % 2 else "eager"), *tacticians], f"mistakes {number}")
        mistakes = {each["move"]: each for each in played.review(only=[0])["decisions"] if each["kind"]}
        told = []
        for referee, entry, _ in played.steps():
            told += entry.told_to(0)["events"]
            if mistake := mistakes.get(entry.seq):
                games = _with_new_luck(referee.game, told, rng)
                gains = [_won(game, mistake["best"]) - _won(game, mistake["played"]) for game in games]
                found.append((mistake["loss"], fmean(gains)))
    found.sort(key=itemgetter(0))
    met = True
    for name, half in (("smaller", found[: len(found) // 2]), ("larger", found[len(found) // 2 :])):
        gain, error = mean_of_groups([[gain] for _, gain in half])
        print(f"{table}: the {name} {len(half)} mistakes were priced at {fmean(loss for loss, _ in half):.1%},", end="")
        print(f" and the better move won {gain:.1%} ± {error:.1%} more")
        met &= gain > error
    return _verdict(met)


def _with_new_luck(game: Game, told: list[Event], rng: Random) -> list[Game]:
    if isinstance(game, Uno):
        return [reshuffled(game, rng) for _ in range(PLAYOUTS)]
    tracker = game.tracker(0, game.options).after(told, game.view(0))
    return [tracker.sample(rng) for _ in range(PLAYOUTS)]


def _won(game: Game, action: str) -> float:
    """The first seat's share of the win. There is no referee, which would take most of the time."""
    game = game.copy()
    game.apply(0, action)
    while game.result is None:
        if isinstance(game, Uno):
            seat = next_mover(game)
            game.apply(seat, by_habit(game, seat))
        else:
            seat, left, tops = game.to_act[0], game.cards_left(), [pile[-1] for pile in game.piles]
            habits = Habits(game.rows[seat], game.rows[1 - seat], tops, left[1 - seat] - left[seat])
            game.apply(seat, habits.best(game.legal(seat)))
    return wins(game.result.ranks)[0]


def _verdict(met: bool) -> bool:
    print("  met" if met else "  MISSED", flush=True)
    return met
