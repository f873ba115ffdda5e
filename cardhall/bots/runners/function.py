"""Calling a Python bot's `choose` in this process."""

import reprlib
import sys
import traceback
from types import ModuleType

from ..answers import Answer, clean_note, illegal, raised
from ..turn import Choose, Turn
from .base import Runner

SANDBOX_PYTHON = (3, 14)
OLD_PYTHON = "something that this Python lacks"
"""The summary of every such mistake, so that its hint is given once."""
_NEWER_MODULES = frozenset({"annotationlib", "compression"})
_BADLY_SAVED = ("can't decode", "null bytes", "invalid character", "non-printable character")


class FunctionRunner(Runner):
    def __init__(self, choose: Choose) -> None:
        self.choose = choose

    def ask(self, turn: Turn) -> Answer:
        try:
            action: object = self.choose(turn)
        except (Exception, SystemExit) as problem:
            mistake = raised(problem, authors_traceback(problem))
            if may_need_newer_python(problem):
                mistake = mistake._replace(summary=OLD_PYTHON)
            return Answer(None, clean_note(turn._note), mistake)
        note = turn._note and clean_note(turn._note)
        if action is None or isinstance(action, str):
            return Answer(action, note)
        return Answer(None, note, illegal(f"choose returned {reprlib.repr(action)}, which is not one of turn.legal."))


def authors_traceback(problem: BaseException) -> str:
    """The traceback without our own frame, which called the author's code."""
    frames = problem.__traceback__.tb_next if problem.__traceback__ else None
    text = "".join(traceback.format_exception(type(problem), problem, frames)).rstrip()
    if not may_need_newer_python(problem):
        return text
    ours, theirs = (f"{major}.{minor}" for major, minor in (sys.version_info[:2], SANDBOX_PYTHON))
    return f"{text}\nThis is Python {ours}, and hosted bots have {theirs}. If that needs the newer one, add --sandbox."


def may_need_newer_python(problem: BaseException) -> bool:
    """Whether it is syntax, or a name in the standard library, that the sandbox's Python might have."""
    if sys.version_info[:2] >= SANDBOX_PYTHON:
        return False
    if isinstance(problem, AttributeError):
        owner = problem.obj.__name__ if isinstance(problem.obj, ModuleType) else type(problem.obj).__module__
        return owner != "builtins" and owner in sys.stdlib_module_names
    if isinstance(problem, ImportError):
        package = (problem.name or "").partition(".")[0]
        return package in sys.stdlib_module_names or package in _NEWER_MODULES
    if not isinstance(problem, SyntaxError) or isinstance(problem, IndentationError):
        return False
    return not any(sign in str(problem) for sign in _BADLY_SAVED)
