"""Are the chances calibrated, do the losses order the house bots, and are the mistakes real?"""

from itertools import pairwise
from math import sqrt
from random import Random
from statistics import fmean, stdev
from time import process_time

from cardhall.referee import Referee
from cardhall.review import Totals
from cardhall.rules.uno.game import Uno

from .table import Table, play_on, wins

WEAKEST_FIRST = ("random", "eager", "tactician", "searcher", "master")
# How often each sits in the mixed field. The two that search are slow, and play much like the tactician.
FIELD = (4, 17, 17, 1, 1)
POSITIONS_A_ROUND = 10
TOLERANCE = 0.05
SECONDS_A_ROUND = 3
PLAYOUTS = 4


def calibration(table: Table, rounds: int = 2000) -> bool:
    """In each tenth of the range, the mean chance that was given against the share of those rounds that were won."""
    tenths = [[] for _ in range(10)]
    for number in range(rounds):
        rng = Random(number)
        played = table.play(
            [table.bot(name) for name in rng.choices(WEAKEST_FIRST, FIELD, k=table.seats)], f"c{number}"
        )
        chances = played.review(only=())["chances"][:-1]
        for position in rng.choices(chances, k=POSITIONS_A_ROUND):
            for chance, won in zip(position, played.wins, strict=True):
                tenths[min(9, int(10 * chance))].append((chance, won))
    gaps = [fmean(won - chance for chance, won in tenth) for tenth in tenths if tenth]
    print(f"{table}: {rounds * POSITIONS_A_ROUND:,} positions. Outcome less chance, by tenth, in points:")
    print(" ", *(f"{100 * gap:+.1f} ({len(tenth)})" for gap, tenth in zip(gaps, filter(None, tenths), strict=True)))
    return _verdict(max(map(abs, gaps)) <= TOLERANCE)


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


def noise(table: Table, rounds: int = 100) -> bool:
    """Play on from each mistake of an eager bot's, with the true hands, after the move played and the better one.

    Tacticians play these to the end, so the judge has no say. Small mistakes must turn out real as well as large ones.
    """
    rng, tacticians, found = Random(0), [table.bot("tactician")] * table.seats, []
    for number in range(rounds):
        played = table.play([table.bot("eager"), *tacticians[1:]], f"n{number}")
        mistakes = {each["move"]: each for each in played.review(only=[0])["decisions"] if each["kind"]}
        for referee, entry, _ in played.steps():
            if mistake := mistakes.get(entry.seq):
                gains = []
                for _ in range(PLAYOUTS):
                    shuffled = _with_new_luck(referee, rng)
                    better, own = (_won(shuffled.copy(), mistake[move], tacticians) for move in ("best", "played"))
                    gains.append(better - own)
                found.append((mistake["loss"], fmean(gains)))
    found.sort()
    met = True
    for name, half in (("smaller", found[: len(found) // 2]), ("larger", found[len(found) // 2 :])):
        claimed, gains = zip(*half, strict=True)
        margin = 1.96 * stdev(gains) / sqrt(len(gains))
        print(f"{table}: the {name} {len(half)} mistakes were priced at {fmean(claimed):.1%},", end=" ")
        print(f"and the better move won {fmean(gains):.1%} ± {margin:.1%} more")
        met &= fmean(gains) > margin
    return _verdict(met)


def _with_new_luck(referee: Referee, rng: Random) -> Referee:
    """Draw new lots, and shuffle the draw pile. In UNO Flip its top card stays, since its back is on show."""
    twin = referee.copy()
    game = twin.game
    game.seed = rng.randbytes(32)
    if isinstance(game, Uno) and len(game.sides) == 1:
        rng.shuffle(game.draw_pile)
    elif isinstance(game, Uno):
        game.draw_pile[:-1] = rng.sample(game.draw_pile[:-1], len(game.draw_pile[:-1]))
    return twin


def _won(referee: Referee, action: str, bots: list) -> float:
    referee.move(0, action, "player")
    play_on(referee, [], bots, b"")
    return wins(referee)[0]


def _verdict(met: bool) -> bool:
    print("  met" if met else "  MISSED", flush=True)
    return met
