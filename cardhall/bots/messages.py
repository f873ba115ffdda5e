"""The turn message and its answer: one line of JSON each way, for a bot that runs outside the referee's process.

This module also runs inside the sandbox, so it uses the standard library alone.
"""

import json
import reprlib
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, NotRequired, TypedDict

from cardhall.log import Entry
from cardhall.referee import Referee
from cardhall.rules import Options, View

from .turn import MAX_NOTE_LENGTH, Memory, Params, Turn, turn_seed

_encode = json.JSONEncoder(separators=(",", ":")).encode


class TurnMessage(TypedDict):
    match: str
    game: str
    options: Options
    seat: int
    number: int
    view: View
    legal: list[str]
    due: bool
    log: list[Mapping[str, Any]]
    """The entries that this seat has not yet been sent in this match."""
    seed: str
    params: Params
    time_left_ms: NotRequired[int]
    """Only where a clock runs."""


class Answer(NamedTuple):
    """What a bot said, not yet checked against the legal actions."""

    action: str | None = None
    """None lets a chance go."""
    note: str | None = None
    error: str | None = None
    """Why there is no action: a traceback, or a sentence."""


def message_at(
    referee: Referee, seat: int, seed: bytes, match: str, unsent: Iterable[Entry], params: Params | None = None
) -> TurnMessage:
    """A seat's message. The entries' times are null, so that the same match always gives the same messages."""
    game, number = referee.game, referee.turns[seat]
    return {
        "match": match,
        "game": game.slug,
        "options": game.options,
        "seat": seat,
        "number": number,
        "view": game.view(seat),
        "legal": game.legal(seat),
        "due": seat in game.to_act,
        "log": [{**entry.told_to(seat), "at": None} for entry in unsent],
        "seed": turn_seed(seed, seat, number).hex(),
        "params": params or {},
    }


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


class SeatState:
    """The bot's side of one seat of one match: it turns messages into turns, and keeps the log and `turn.notes`."""

    def __init__(self) -> None:
        self.log: list[Mapping[str, Any]] = []
        self.notes: dict[str, Any] = {}
        self.memory = Memory()

    def turn(self, message: TurnMessage) -> Turn:
        log, known = self.log, len(self.log)
        log.extend(message["log"])
        time_left_ms = message.get("time_left_ms")
        return Turn(
            game=message["game"],
            options=message["options"],
            seat=message["seat"],
            number=message["number"],
            view=message["view"],
            legal=message["legal"],
            due=message["due"],
            notes=self.notes,
            time_left=None if time_left_ms is None else time_left_ms / 1000,
            _read_log=lambda: log,
            _seed=bytes.fromhex(message["seed"]),
            _events_after=known,
            match=message["match"],
            params=message["params"],
            _memory=self.memory,
        )


def write_answer(answer: Answer) -> str:
    """One line of ASCII, without its line end."""
    return _encode({name: value for name, value in answer._asdict().items() if value is not None})


def read_answer(line: str) -> Answer:
    """An action, an empty line, or `{"action": …, "note": …}`. A line that is none of these gives an `error`."""
    line = line.strip()
    if not line.startswith(("{", '"')):
        return Answer(line or None)
    try:
        read = json.loads(line)
    except (ValueError, RecursionError):
        return Answer(error=f"The answer {reprlib.repr(line)} is not valid JSON.")
    fields = read if isinstance(read, dict) else {"action": read}
    action, note, error = (fields.get(name) for name in Answer._fields)
    if not all(value is None or isinstance(value, str) for value in (action, note, error)):
        return Answer(error=f"In the answer {reprlib.repr(line)}, `action` and `note` must be strings or null.")
    return Answer(action or None, clean_note(note), error)


def clean_note(text: str | None) -> str | None:
    """A note cut to its limit, without what UTF-8 or PostgreSQL can't store: lone surrogates and NUL."""
    if not text:
        return None
    return text[:MAX_NOTE_LENGTH].encode(errors="replace").decode().replace("\0", "?")
