"""What the two environments share: observations as NumPy arrays, their spaces, and rewards."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Final

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from cardhall.bots import Turn
from cardhall.bots.observation import WAIT, action_numbers, observe
from cardhall.rules import Event, Game, Options, tell
from cardhall.rules.game import SEED_BYTES
from cardhall.rules.observer import Vector, observer_for

Observation = dict[str, NDArray[Any]]

_ABOVE_ANY_SCORE: Final = 2**24
_FLOAT, _FLAG = np.dtype(np.float32), np.dtype(np.int8)


def observation(turn: Turn, memory: bool = False) -> Observation:
    """A bot's turn as the environments show it: `observation` and `action_mask`."""
    choices = turn.legal if turn.due or not turn.legal else [*turn.legal, WAIT]
    return as_arrays(observe(turn, memory), choices, action_numbers(turn.game))


def as_arrays(vector: Vector, choices: Iterable[str], numbers: Mapping[str, int]) -> Observation:
    """Both are filled in as plain buffers, since setting an item of a NumPy array is several times slower."""
    mask = bytearray(len(numbers))
    for action in choices:
        mask[numbers[action]] = 1
    return {"observation": np.frombuffer(vector, _FLOAT), "action_mask": np.frombuffer(mask, _FLAG)}


def observation_space(rules: type[Game], seats: int, options: Options, memory: bool) -> spaces.Space[Any]:
    observer = observer_for(rules, seats, options)
    size = observer.size
    if memory:
        game, events = rules.start(seats, bytes(SEED_BYTES), options)
        size += len(observer.memory(rules.tracker(0, options).after(tell(events, 0), game.view(0))))
    return spaces.Dict(
        observation=spaces.Box(0, _ABOVE_ANY_SCORE, (size,), np.float32),
        action_mask=spaces.Box(0, 1, (len(action_numbers(rules.slug)),), np.int8),
    )


def rewards_for(game: Game, events: Sequence[Event], by_round: bool) -> list[float] | None:
    """What a move earns each seat, if anything: the share of the other seats beaten, less the share lost to."""
    if by_round and game.has_rounds:
        winner = next((event["seat"] for event in events if event["type"] == "round_ended"), None)
        ranks = None if winner is None else [1 + (seat != winner) for seat in range(game.seats)]
    else:
        ranks = game.result.ranks if game.result else None
    if ranks is None:
        return None
    return [sum((own < other) - (own > other) for other in ranks) / (game.seats - 1) for own in ranks]
