"""A turn as the learning environments show it. It needs no NumPy, so an uploaded bot can use it."""

from functools import cache, lru_cache
from typing import Any, Final

from cardhall.rules import Game, get_game
from cardhall.rules.observer import Observer, Vector, observer_for

from .turn import Turn

# The one action that is not a game's: it lets a chance to act out of turn go by.
WAIT: Final = "wait"


def observe(turn: Turn, memory: bool = False) -> Vector:
    """The `observation` that the PettingZoo and Gymnasium environments give in this position, as an array of floats."""
    game = get_game(turn.game)
    observer = _observer(game, game.seats_in(turn.view), tuple(turn.options.items()))
    vector = observer(turn.seat, turn.view)
    if memory:
        vector.extend(observer.memory(turn.tracker))
    return vector


@cache
def action_numbers(slug: str) -> dict[str, int]:
    """The environments' number for each action of a game. `wait` is the last."""
    return {action: number for number, action in enumerate([*get_game(slug).every_action(), WAIT])}


@lru_cache(maxsize=64)
def _observer(game: type[Game], seats: int, options: tuple[tuple[str, Any], ...]) -> Observer:
    return observer_for(game, seats, dict(options))
