"""Monte Carlo search: try each action on the same sampled deals, and drop the worse half as the evidence comes in."""

from collections.abc import Callable, Mapping
from math import ceil, log2
from typing import Final, TypeVar

from cardhall.rules import Event, Game

from .turn import Turn

# The log entries that a search reads. A server need fetch no more, and a longer log gives the same move.
MEMORY: Final = 400

AnyGame = TypeVar("AnyGame", bound=Game)


def remembered(turn: Turn) -> list[Event]:
    return [event for entry in turn.log[-MEMORY:] for event in entry["events"]]


def search(
    seat: int,
    leanings: Mapping[str, float],
    deal: Callable[[], AnyGame],
    play_out: Callable[[AnyGame], float],
    playouts: int,
) -> str:
    """The action whose playouts end best. Each action's leaning is added to all its results, to settle close calls.

    The budget is a count and not a time, so that the same turn gives the same move on any machine.
    """
    totals = dict.fromkeys(leanings, 0.0)
    stages = ceil(log2(len(totals)))
    while len(totals) > 1:
        for _ in range(max(1, playouts // stages // len(totals))):
            dealt = deal()
            for action in totals:
                game = dealt.copy()
                game.apply(seat, action)
                totals[action] += play_out(game) + leanings[action]
        best = sorted(totals, key=totals.__getitem__, reverse=True)[: ceil(len(totals) / 2)]
        totals = {action: totals[action] for action in best}
    return next(iter(totals))
