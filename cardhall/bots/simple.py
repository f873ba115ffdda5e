"""The two house bots that need no knowledge of a game beyond its actions."""

from typing import Final

from .turn import Turn

_CALLS: Final = frozenset({"uno", "catch", "flip"})
_IDLE: Final = frozenset({"draw", "pass"})


def keen_actions(legal: list[str]) -> list[str]:
    """What a keen player picks from: it makes any call that it can, and plays a card rather than draw or pass."""
    if len(legal) == 1:
        return legal
    if not _CALLS.isdisjoint(legal):
        return [action for action in legal if action in _CALLS]
    return [action for action in legal if action not in _IDLE and action + " uno" not in legal] or legal


def _any_of(actions: list[str], turn: Turn) -> str:
    # `turn.rng` is seeded when first touched, which costs more than the rest of the move.
    return actions[0] if len(actions) == 1 else turn.rng.choice(actions)


def choose_at_random(turn: Turn) -> str | None:
    return _any_of(turn.legal, turn) if turn.due else None


def choose_eagerly(turn: Turn) -> str | None:
    actions = keen_actions(turn.legal)
    if "accept" in actions:
        actions = [action for action in actions if action.startswith("play")] or ["accept"]
    return _any_of(actions, turn)
