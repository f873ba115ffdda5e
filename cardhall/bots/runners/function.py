"""Calling a Python bot's `choose` in this process."""

import reprlib
import traceback

from ..answers import Answer, clean_note, illegal, raised
from ..turn import Choose, Turn
from .base import Runner


class FunctionRunner(Runner):
    def __init__(self, choose: Choose) -> None:
        self.choose = choose

    def ask(self, turn: Turn) -> Answer:
        try:
            action: object = self.choose(turn)
        except (Exception, SystemExit) as problem:
            return Answer(None, clean_note(turn._note), raised(problem, authors_traceback(problem)))
        note = turn._note and clean_note(turn._note)
        if action is None or isinstance(action, str):
            return Answer(action, note)
        return Answer(None, note, illegal(f"choose returned {reprlib.repr(action)}, which is not one of turn.legal."))


def authors_traceback(problem: BaseException) -> str:
    """The traceback without our own frame, which called the author's code."""
    frames = problem.__traceback__.tb_next if problem.__traceback__ else None
    return "".join(traceback.format_exception(type(problem), problem, frames)).rstrip()
