"""What a bot says when it is asked for a move, and the ways in which that can go wrong."""

import traceback
from typing import Literal, NamedTuple

from .turn import MAX_NOTE_LENGTH

MistakeKind = Literal["error", "illegal", "out_of_fuel", "hung", "crashed"]
"""After the last three the bot has lost its memory, and is started again for its next turn."""


class Mistake(NamedTuple):
    kind: MistakeKind
    summary: str
    """A few words that are the same for mistakes with one cause, so that repeats needn't be shown."""
    detail: str
    """A traceback, or a sentence."""

    @property
    def is_timeout(self) -> bool:
        return self.kind in ("out_of_fuel", "hung")


class Answer(NamedTuple):
    action: str | None = None
    """None lets a chance go."""
    note: str | None = None
    mistake: Mistake | None = None


def illegal(detail: str) -> Mistake:
    return Mistake("illegal", "an illegal answer", detail)


def raised(problem: BaseException, detail: str) -> Mistake:
    """The mistake of a Python bot whose code raised this."""
    *_, (frame, line) = traceback.walk_tb(problem.__traceback__)
    return Mistake("error", f"{type(problem).__name__} at {frame.f_code.co_filename}:{line}", detail)


def clean_note(text: str | None, length: int = MAX_NOTE_LENGTH) -> str | None:
    """A note cut to its limit, without what UTF-8 or PostgreSQL can't store: lone surrogates and NUL."""
    if not text:
        return None
    return text[:length].encode(errors="replace").decode().replace("\0", "?")
