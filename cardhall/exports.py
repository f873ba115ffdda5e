"""Reading saved matches: each turn as its seat saw it, with what was played. For training, and for debugging."""

from collections.abc import Iterator, Mapping
from functools import partial
from os import PathLike
from typing import Any, NamedTuple

from .bots.match import seats_to_ask
from .bots.turn import Turn, TurnBuilder, position_at
from .mismatch import Mismatch, T, field, show
from .referee import Referee
from .replay import Step, replay
from .rules import get_game
from .verify import MAX_EXPORT_BYTES, read_export, verify

__all__ = ["Mismatch", "PastTurn", "load_export", "turns"]


class PastTurn(NamedTuple):
    turn: Turn
    """What the seat's bot was given, or would have been. It holds nothing that the seat could not see."""
    action: str | None
    """What was played. None for a chance to call or catch that was let go."""
    move: int
    """The number of the move that came next, as `cardhall replay` and the site count them."""
    by: str
    """`player`, `house`, or `clock` for a default move after a timeout."""
    note: str | None
    """The bot's note on the move, if the export has it."""


def load_export(path: str | PathLike[str]) -> dict[str, Any]:
    """Read a file that `cardhall export` or `cardhall arena --save` wrote. Raises Mismatch or OSError."""
    with open(path, "rb") as file:
        return read_export(file.read(MAX_EXPORT_BYTES + 1))


def turns(export: Mapping[str, Any], seat: int | None = None) -> Iterator[PastTurn]:
    """The turns of one seat, or of all, in order, until the seat left. Raises Mismatch unless the export verifies."""
    if verify(export) is None:
        return iter(())
    count = len(export["seats"])
    if seat is not None and not 0 <= seat < count:
        raise ValueError(f"This match has seats 0 to {count - 1}, and no seat {seat}.")
    return turns_of_verified(export, range(count) if seat is None else range(seat, seat + 1))


def steps(export: Mapping[str, Any]) -> Iterator[Step]:
    """The replay of an export that has been verified, and whose cards were dealt."""
    seed = bytes.fromhex(export["seed"])
    return replay(get_game(export["game"]), len(export["seats"]), seed, export["options"], export["log"])


def turns_of_verified(export: Mapping[str, Any], seats: range, bots_seed: bytes | None = None) -> Iterator[PastTurn]:
    """`bots_seed` is what `turn.rng` comes from, where that was not the match's seed."""
    log, seed, notes = export["log"], bytes.fromhex(export["seed"]), notes_by_seq(export)
    asked = {seat: TurnBuilder(_match_told_to(export, seat), params_of(export, seat)) for seat in seats}
    passes = {seat: _recorded_passes(export, seat) for seat in seats}
    told: dict[int, list[dict[str, Any]]] = {seat: [] for seat in seats}
    for (referee, entry, _), following in zip(steps(export), log[1:], strict=False):
        seq, entry = entry.seq, entry._replace(at=None, by=_text(entry.by, f"Entry {entry.seq}: by"))
        mover = following["seat"] if following["kind"] == "move" else None
        for seat in seats:
            told[seat].append(entry.told_to(seat))
        passed = [seat for seat in seats if seat != mover and _let_pass(referee, seed, seat, mover, passes[seat])]
        for seat in passed if mover is None else [*passed, mover]:
            if seat not in seats or seat in referee.left:
                continue
            position = position_at(referee, seat, bots_seed or seed)
            turn = asked[seat].turn(position, partial(_first, told[seat], seq), seq)
            if seat == mover:
                yield PastTurn(turn, following["action"], seq, following["by"], notes.get(seq + 1))
            else:
                yield PastTurn(turn, None, seq, "player", None)


def _match_told_to(export: Mapping[str, Any], seat: int) -> str:
    if told := (hosted_fields(export, seat) or {}).get("match"):
        return _text(told, f"seats[{seat}].hosted.match")
    return _text(export.get("id") or "", "id")


def _first(entries: list[dict[str, Any]], count: int) -> list[dict[str, Any]]:
    return entries[:count]


def _let_pass(referee: Referee, seed: bytes, seat: int, mover: int | None, recorded: set[int] | None) -> bool:
    """Whether a seat was asked here and made no move. A hosted seat has a record; the rest follow the arena's order."""
    if recorded is not None:
        return referee.seq in recorded and bool(referee.legal(seat))
    if mover is None or seat in referee.to_act:
        return False
    return seats_to_ask(referee, seed, (seat, mover))[0] == seat


def _recorded_passes(export: Mapping[str, Any], seat: int) -> set[int] | None:
    if (hosted := hosted_fields(export, seat)) is None:
        return None
    passes = field(hosted, "passes", list, f"seats[{seat}].hosted.") if "passes" in hosted else []
    if not all(isinstance(seq, int) for seq in passes):
        raise Mismatch(f"seats[{seat}].hosted.passes: must be whole numbers.")
    return set(passes)


def hosted_fields(export: Mapping[str, Any], seat: int) -> dict[str, Any] | None:
    """What the sandbox recorded, for a seat that played in it."""
    return _optional(export["seats"][seat], "hosted", dict, f"seats[{seat}].")


def params_of(export: Mapping[str, Any], seat: int) -> dict[str, Any]:
    params = _optional(export["seats"][seat], "params", dict, f"seats[{seat}].") or {}
    for name, value in params.items():
        where = f"seats[{seat}].params"
        _text(name, where)
        if isinstance(value, list | dict) or (isinstance(value, int) and abs(value) >= 2**63):
            raise Mismatch(f"{where}: {show(value)} can't be a parameter's value.")
        _text(str(value), where)
    return params


def notes_by_seq(export: Mapping[str, Any]) -> dict[int, str]:
    """The bots' notes, by the seq of their move. They are not part of what `verify` proves."""
    notes = {}
    for index, note in enumerate(_optional(export, "notes", list) or ()):
        where = f"notes[{index}]"
        if not isinstance(note, dict):
            raise Mismatch(f"{where}: must be an object, not {show(note)}.")
        notes[field(note, "seq", int, f"{where}.")] = field(note, "note", str, f"{where}.")
    return notes


def _optional(source: Mapping[str, Any], name: str, kind: type[T], where: str = "") -> T | None:
    return None if source.get(name) is None else field(source, name, kind, where)


def _text(value: object, where: str) -> str:
    """For the fields that `verify` has no need to check, and that a bot is sent."""
    if not (isinstance(value, str) and value.isprintable()):
        raise Mismatch(f"{where}: it is {show(value)}, and must be printable text.")
    return value
