"""Asking a bot for its move. A mistake costs it one default move, wherever it plays."""

import json
import reprlib
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cardhall.bots import Turn
from cardhall.rules import get_game

from .loading import Bot, authors_traceback

_SAFEST = ("pass", "draw", "accept")
CALLS = ("catch", "uno")


@dataclass(frozen=True, slots=True)
class Mistake:
    bot: str
    kind: str
    """The same for mistakes with one cause, so that repeats needn't be shown."""
    report: str


OnMistake = Callable[[Mistake], None]


def default_action(legal: Sequence[str]) -> str:
    """What the server's clock would play, worked out with no game at hand."""
    for action in _SAFEST:
        if action in legal:
            return action
    return next((action for action in legal if action not in CALLS), legal[0])


def ask(bot: Bot, turn: Turn, match: str, on_mistake: OnMistake) -> str | None:
    """A legal action, or None to let a turn that is not due go by."""
    legal = turn.legal[:]  # the bot may sort or empty its own list
    try:
        answer: object = bot.choose(turn)
    except (Exception, SystemExit) as problem:
        raised_at = traceback.extract_tb(problem.__traceback__)[-1]
        kind = f"{type(problem).__name__} at {raised_at.filename}:{raised_at.lineno}"
        cause = authors_traceback(problem)
    else:
        if isinstance(answer, str):
            action = answer if answer in legal else get_game(turn.game).canonical(answer)
            if action in legal:
                return action
        elif answer is None and not turn.due:
            return None
        kind = "no answer" if answer is None else "an illegal answer"
        cause = f"choose returned {reprlib.repr(answer)}, which is not one of turn.legal."

    default = default_action(legal) if turn.due else None
    report = (
        f"{bot.name} made a mistake in match {match} ({turn.game}, seat {turn.seat}, turn {turn.number}):\n"
        f"{cause}\n"
        f"  legal: {json.dumps(legal)}\n"
        f"  view: {json.dumps(turn.view, default=repr, skipkeys=True)}\n"
        f"  played instead: {default or 'nothing, as the turn was not due'}"
    )
    on_mistake(Mistake(bot.name, kind, report))
    return default
