"""Monte Carlo search: try each action on the same sampled deals, and drop the worse half as the evidence comes in."""

from collections.abc import Callable, Mapping, Sequence
from math import ceil, log2, sqrt
from typing import Final, TypeVar

from cardhall.rules import Event, Game, get_game

from .turn import Turn

# The log entries that a search reads, unless the round is older. A longer log gives the same move.
MEMORY: Final = 400

AnyGame = TypeVar("AnyGame", bound=Game)

_FEWEST_DEALS: Final = 4
_STANDARD_ERRORS: Final = 2.0


def remembered(turn: Turn) -> list[Event]:
    """The events of the last `MEMORY` entries, or of the whole round if that is more."""
    log = turn.log
    start = max(0, len(log) - MEMORY)
    if start and get_game(turn.game).has_rounds:
        starts = (place for place in reversed(range(len(log))) if starts_a_round(log[place]["events"]))
        start = min(start, next(starts, start))
    return [event for entry in log[start:] for event in entry["events"]]


def starts_a_round(events: Sequence[Event]) -> bool:
    return any(event["type"] == "round_started" for event in events)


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


def race(
    actions: Sequence[str], try_deal: Callable[[Sequence[str]], Sequence[float]], more: Callable[[], bool], noise: float
) -> str:
    """The action that does best, trying those still in the race on one new deal after another while there is `more`.

    An action drops out once it is clearly behind the leader, so a plain decision costs little. `noise` is a guess at
    how far the gap between two actions varies by the deal, which stands in until there are deals enough to tell.
    """
    results: dict[str, list[float]] = {action: [] for action in actions}
    while True:
        for values, value in zip(results.values(), try_deal(list(results)), strict=True):
            values.append(value)
        leader = max(results, key=lambda action: sum(results[action]))
        best = results[leader]
        if len(best) >= _FEWEST_DEALS:
            results = {
                action: values
                for action, values in results.items()
                if action == leader or not _is_behind(values, best, noise)
            }
        if len(results) == 1 or not more():
            return leader


def _is_behind(values: Sequence[float], best: Sequence[float], noise: float) -> bool:
    gaps = [ahead - value for ahead, value in zip(best, values, strict=True)]
    mean = sum(gaps) / len(gaps)
    variance = (sum([(gap - mean) ** 2 for gap in gaps]) + noise**2) / len(gaps)
    return mean > _STANDARD_ERRORS * sqrt(variance / len(gaps))
