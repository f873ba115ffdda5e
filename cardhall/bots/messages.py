"""The turn message and its answer: one line of JSON each way, for a bot that runs outside the referee's process.

This module also runs inside the sandbox, so it uses the standard library alone.
"""

import json
import reprlib
from collections.abc import Mapping
from typing import Any

from .answers import Answer, Mistake, clean_note, illegal
from .turn import Params, Position, Turn, TurnBuilder

_encode = json.JSONEncoder(separators=(",", ":")).encode


class TurnMessage(Position):
    match: str
    log: list[Mapping[str, Any]]
    """The entries that this seat has not yet been sent in this match."""
    params: Params


def message_of(turn: Turn, sent: int) -> TurnMessage:
    """A turn's message, for a bot that has been sent the first `sent` entries of `turn.log`."""
    message: TurnMessage = {
        "match": turn.match,
        "game": turn.game,
        "options": turn.options,
        "seat": turn.seat,
        "number": turn.number,
        "view": turn.view,
        "legal": turn.legal,
        "due": turn.due,
        "log": list(turn.log[sent:]),
        "seed": (turn._seed or turn.rng.randbytes(32)).hex(),
        "params": turn.params,
    }
    if turn.time_left is not None:
        message["time_left_ms"] = int(turn.time_left * 1000)
    return message


def write_message(message: TurnMessage) -> str:
    """One line of ASCII, without its line end."""
    return _encode(message)


class MessageReader:
    """The bot's end of one seat's messages. It collects the log, and gives each message as a turn."""

    def __init__(self) -> None:
        self._log: list[Mapping[str, Any]] = []
        self._seat = TurnBuilder()

    def turn(self, message: TurnMessage) -> Turn:
        self._log.extend(message["log"])
        self._seat.match, self._seat.params = message["match"], message["params"]
        return self._seat.turn(message, lambda: self._log, len(self._log))


def write_answer(answer: Answer) -> str:
    """One line of ASCII, without its line end."""
    action, note, mistake = answer
    failure = {"error": mistake.detail, "summary": mistake.summary} if mistake else {}
    return _encode({"action": action, "note": note, **failure})


def read_answer(line: str) -> Answer:
    """An action, an empty line, or `{"action": …, "note": …}`. A line that is none of these is a mistake."""
    line = line.strip()
    if not line.startswith(("{", '"')):
        return Answer(line or None)
    try:
        read = json.loads(line)
    except (ValueError, RecursionError):
        return Answer(mistake=illegal(f"The answer {reprlib.repr(line)} is not valid JSON."))
    fields = read if isinstance(read, dict) else {"action": read}
    action, note, error, summary = values = [fields.get(name) for name in ("action", "note", "error", "summary")]
    if not all(value is None or isinstance(value, str) for value in values):
        detail = f"In the answer {reprlib.repr(line)}, `action` and `note` must be strings or null."
        return Answer(mistake=illegal(detail))
    mistake = None if error is None else Mistake("error", clean_note(summary, 300) or "an error", error)
    return Answer(action or None, clean_note(note), mistake)
