"""Does the advice work? Three bots each have a few bad habits. The one that the review finds costliest is taken out."""

from functools import partial

from cardhall.bots import Turn
from cardhall.bots.uno import tactician
from cardhall.review import Totals
from cardhall.rules import GAMES
from cardhall.stats import win_interval

from .table import Table

REVIEWED = 50  # rounds
DUEL = 2000


def _wilds_first(turn: Turn) -> list[str]:
    return [action for action in turn.legal if action.startswith("play wild ")]


def _wild_draws_first(turn: Turn) -> list[str]:
    return [action for action in turn.legal if action.startswith("play wild-draw")]


def _numbers_first(turn: Turn) -> list[str]:
    return [action for action in turn.legal if action.startswith("play") and action.split()[1].split("-")[-1].isdigit()]


def _any_color(turn: Turn) -> list[str]:
    colors = ("blue", "green", "red", "yellow")
    unwanted = set(colors) - {turn.rng.choice(colors)}
    return [action for action in turn.legal if unwanted.isdisjoint(action.split())]


def _forgets_to_call(turn: Turn) -> list[str]:
    return [action for action in turn.legal if not action.endswith("uno")]


def _keeps_drawn_cards(turn: Turn) -> list[str]:
    return ["pass"] if "pass" in turn.legal and turn.rng.random() < 0.5 else []


# Each habit narrows what the tactician may choose from. It is filed under the kind of mistake that would point to it.
HABITS = {
    "played a wild too early": _wilds_first,
    "made a risky bluff": _wild_draws_first,
    "played a number instead of an action card": _numbers_first,
    "named the wrong colour": _any_color,
    "did not call UNO": _forgets_to_call,
    "kept a drawn card instead of playing it": _keeps_drawn_cards,
}
BOTS = (
    ("uno", ("played a wild too early", "made a risky bluff", "named the wrong colour")),
    ("uno-power-grab", ("did not call UNO", "named the wrong colour")),
    ("uno", ("kept a drawn card instead of playing it", "played a number instead of an action card")),
)


def flawed(habits: tuple[str, ...], turn: Turn) -> str | None:
    if turn.legal == ["uno"] and "did not call UNO" in habits:
        return None  # or a late call would save it every time
    for habit in habits:
        turn.legal = HABITS[habit](turn) or turn.legal
    return tactician.choose(turn)


def check() -> bool:
    met = True
    for slug, habits in BOTS:
        table, original, totals = Table(GAMES[slug], 2, {}), partial(flawed, habits), Totals()
        for number in range(REVIEWED):
            totals.add(table.play([original, table.bot("tactician")], f"a{number}").review(only=[0])["seats"][0], {})
        print(f"{slug}:", "; ".join(f"{kind['kind']} {kind['loss']:.2f}" for kind in totals.kinds[:4]))
        costliest = totals.kinds[0]["kind"]
        fixed = partial(flawed, tuple(habit for habit in habits if habit != costliest))
        points = sum(
            table.play([fixed, original], f"d{deal}").wins[0] + table.play([original, fixed], f"d{deal}").wins[1]
            for deal in range(DUEL // 2)
        )
        low, high = win_interval(points, DUEL)
        print(f"  with {costliest!r} fixed, it wins {points / DUEL:.1%} ({low:.1%} to {high:.1%}) of {DUEL:,} rounds")
        met &= low > 0.5
    return met
