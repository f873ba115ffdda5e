"""Telling a bot's author about its mistakes."""

import json
from collections.abc import Callable
from typing import NamedTuple

from cardhall.bots import Turn
from cardhall.bots.answers import Mistake


class Report(NamedTuple):
    bot: str
    mistake: Mistake
    text: str
    seat: int


OnMistake = Callable[[Report], None]


def report(bot: str, turn: Turn, mistake: Mistake, played: str | None) -> Report:
    move = f", move {turn.log[-1]['seq']}" if turn.log else ""
    text = (
        f"{bot} made a mistake in match {turn.match}{move} ({turn.game}, seat {turn.seat}, turn {turn.number}):\n"
        f"{mistake.detail}\n"
        f"  legal: {json.dumps(turn.legal)}\n"
        f"  view: {json.dumps(turn.view, default=repr, skipkeys=True)}\n"
        f"  played instead: {played or 'nothing, as the turn was not due'}"
    )
    return Report(bot, mistake, text, turn.seat)
