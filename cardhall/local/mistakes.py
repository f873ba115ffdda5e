"""Asking a bot for its move. A mistake costs it one default move, wherever it plays."""

import json
import re
import reprlib
from collections.abc import Callable
from dataclasses import dataclass

from cardhall.bots import Turn
from cardhall.bots.messages import Answer, clean_note
from cardhall.bots.runners import BotStopped
from cardhall.rules import get_game

from .loading import Bot


@dataclass(frozen=True, slots=True)
class Mistake:
    bot: str
    kind: str
    """The same for mistakes with one cause, so that repeats needn't be shown."""
    report: str


OnMistake = Callable[[Mistake], None]


@dataclass(slots=True)
class Decision:
    action: str | None
    """Legal, or None to let a turn that is not due go by."""
    note: str | None = None
    stopped: BotStopped | None = None


def ask(bot: Bot, turn: Turn, on_mistake: OnMistake) -> Decision:
    legal, stopped = turn.legal[:], None  # a bot in this process may sort or empty its own list
    try:
        action, note, error = bot.runner.ask(turn)
    except BotStopped as problem:
        (action, note, error), stopped = Answer(None, problem.note, str(problem)), problem
    if error is not None:
        kind = _kind_of(error)
    elif action is None:
        if not turn.due:
            return Decision(None, note)
        kind, error = "no answer", "It gave no action, though the game waits for one."
    elif action in legal:
        return Decision(action, note)
    elif (respelt := get_game(turn.game).canonical(action)) in legal:
        return Decision(respelt, note)
    else:
        kind, error = "an illegal answer", f"It answered {reprlib.repr(action)}, which is not one of turn.legal."

    default = get_game(turn.game).default_move(turn.view, legal) if turn.due else None
    move = f", move {turn.log[-1]['seq']}" if turn.log else ""
    report = (
        f"{bot.name} made a mistake in match {turn.match}{move} ({turn.game}, seat {turn.seat}, turn {turn.number}):\n"
        f"{error}\n"
        f"  legal: {json.dumps(legal)}\n"
        f"  view: {json.dumps(turn.view, default=repr, skipkeys=True)}\n"
        f"  played instead: {default or 'nothing, as the turn was not due'}"
    )
    on_mistake(Mistake(bot.name, kind, report))
    return Decision(default, clean_note(f"Mistake: {kind}.\n{note or ''}".strip()), stopped)


def _kind_of(error: str) -> str:
    """An exception's type and line, or a sentence without the values in it."""
    if raised := re.findall(r'^  File "(.*)", line (\d+).*\n(?: .*\n)*([\w.]+)', error, re.MULTILINE):
        file, line, exception = raised[-1]
        return f"{exception} at {file}:{line}"
    if error.startswith("It ran out of fuel"):
        return "out of fuel"
    if error.startswith(("It answered", "choose returned", "The answer", "In the answer")):
        return "an illegal answer"
    return re.sub(r" in [\d.]+ s\b", " in time", error.partition("\n")[0])[:100].rstrip(".")
