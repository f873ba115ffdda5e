"""The two house bots that need no knowledge of the game beyond its actions."""

from .turn import Turn

_CALLS = ("uno", "catch", "flip")


def choose_at_random(turn: Turn) -> str | None:
    if not turn.due:
        return None
    return turn.legal[0] if len(turn.legal) == 1 else turn.rng.choice(turn.legal)


def call(legal: list[str]) -> str | None:
    """A call that is open to the seat. Making one never does harm."""
    for action in _CALLS:
        if action in legal:
            return action
    return None


def choose_eagerly(turn: Turn) -> str | None:
    legal = turn.legal
    if (called := call(legal)) or not turn.due:
        return called
    if "accept" in legal:
        return "accept"
    keen = [action for action in legal if action.endswith(" uno")]
    keen = keen or [action for action in legal if action not in ("draw", "pass")] or legal
    return keen[0] if len(keen) == 1 else turn.rng.choice(keen)
