"""Check an exported match: the deal is the one that was promised, and every move follows from it."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, TypeVar

from .referee import Referee
from .rules import OPEN, Game, get_game
from .rules.errors import BadSetup, RulesError

__all__ = ["EXPORT_FORMAT", "Mismatch", "read_export", "verify"]

EXPORT_FORMAT = 1

T = TypeVar("T")
_KIND_NAMES = {int: "a whole number", str: "text", list: "a list", dict: "an object"}
_MISSING: Any = object()


class Mismatch(ValueError):
    """The export is not a true record of a match. The message names the move or field that goes wrong."""


def read_export(saved: bytes) -> dict[str, Any]:
    """Parse a saved export, in whichever encoding an editor or a shell left it."""
    # All that we check is ASCII, so a byte of some other code page can do no harm.
    text = saved.decode(json.detect_encoding(saved), errors="replace").strip("\ufeff\x00\x1a \t\r\n")
    if not text:
        raise Mismatch("It is empty.")
    try:
        export = json.loads(text, parse_float=_number)
    except json.JSONDecodeError as problem:
        raise Mismatch(f"It is not JSON: {problem.msg} (line {problem.lineno}, column {problem.colno}).") from None
    except (RecursionError, ValueError):
        raise Mismatch("It is not an export: it is nested too deeply, or holds a huge number.") from None
    if not isinstance(export, dict):
        raise Mismatch("It is not an export, which is one JSON object.")
    return export


def _number(text: str) -> float:
    """Some tools write every number with a decimal point."""
    number = float(text)
    return int(number) if number.is_integer() else number


def verify(export: Mapping[str, Any]) -> Referee | None:
    """Replay an export and give the match as it ended, or None if it was never dealt. Raises Mismatch."""
    _check_format(export)
    void = export["status"] == "void"
    log = _field(export, "log", list)
    for index, entry in enumerate(log):
        if not isinstance(entry, Mapping):
            raise Mismatch(f"Entry {index + 1}: must be an object, not {_show(entry)}.")
        _compare(entry, {"seq": index + 1}, f"Entry {index + 1}: ")
    if not log:
        raise Mismatch("log: it is empty.")
    if void != (log[-1].get("kind") == "void"):
        raise Mismatch(f"status: it is {export['status']}, but the last entry is {_show(log[-1].get('kind'))}.")

    played = log[:-1] if void else log
    if not played:
        if export.get("seed") is not None:
            _promised_seed(export)
        _compare(export, {"seq": 1, "result": None})
        return None

    referee = _deal(export, played[0])
    for entry in played[1:]:
        _replay(referee, entry)
    result = None if void else referee.result
    if result is None and not void:
        raise Mismatch(f"log: it stops at entry {len(log)}, before the match is over.")
    view = referee.game.view(_viewer(export, referee))
    _compare(export, {"seq": len(log), "to_act": [], "view": view, "result": result and asdict(result)})
    return referee


def _check_format(export: Mapping[str, Any]) -> None:
    if "format" not in export:
        raise Mismatch("format: it is missing, so this is not an export. Get one from /api/v1/matches/ID/export.")
    if _field(export, "format", int) != EXPORT_FORMAT:
        raise Mismatch(f"format: it is {export['format']}, and this version of Cardhall reads {EXPORT_FORMAT}.")
    if _field(export, "status", str) not in ("finished", "void"):
        raise Mismatch(f"status: it is {_show(export['status'])}. Only a finished or void match can be checked.")


def _promised_seed(export: Mapping[str, Any]) -> bytes:
    if not re.fullmatch("[0-9a-fA-F]{64}", _field(export, "seed", str)):
        raise Mismatch("seed: must be 64 hex digits.")
    seed = bytes.fromhex(export["seed"])
    if hashlib.sha256(seed).hexdigest() != _field(export, "seed_hash", str).lower():
        raise Mismatch("seed: its SHA-256 is not seed_hash, so this is not the deal that was promised.")
    return seed


def _rules(export: Mapping[str, Any]) -> type[Game]:
    game = get_game(_field(export, "game", str))
    if _field(export, "rules_version", int) != game.rules_version:
        raise Mismatch(
            f"rules_version: it is {export['rules_version']}, and this version of Cardhall has {game.rules_version}."
        )
    return game


def _deal(export: Mapping[str, Any], entry: Mapping[str, Any]) -> Referee:
    seed, seats = _promised_seed(export), _field(export, "seats", list)
    _compare(export, {"seats": [{"seat": seat} for seat in range(len(seats))]})
    try:
        referee, dealt = Referee.deal(_rules(export), len(seats), seed, _field(export, "options", dict))
    except BadSetup as problem:
        raise Mismatch(str(problem)) from None
    _compare_entry(entry, dealt.told_to(OPEN), "Entry 1 (the deal): ")
    return referee


def _replay(referee: Referee, entry: Mapping[str, Any]) -> None:
    where = f"Entry {referee.seq + 1}: "
    kind, by = _field(entry, "kind", str, where), _field(entry, "by", str, where)
    if kind not in ("move", "resign", "forfeit"):
        raise Mismatch(f"{where}kind: {_show(kind)} can't come here.")
    seat = _field(entry, "seat", int, where)
    if not 0 <= seat < referee.game.seats:
        raise Mismatch(f"{where}seat: this match has no seat {seat}.")
    action = _field(entry, "action", str, where) if kind == "move" else None
    default = referee.game.default_action(seat) if action and by == "clock" and seat in referee.to_act else None
    try:
        replayed = referee.leave(seat, kind, by) if action is None else referee.move(seat, action, by)
    except (RulesError, ValueError) as problem:
        raise Mismatch(f"{where}{problem}") from None
    where = f"Entry {referee.seq} (seat {seat}, {action or kind}): "
    if action and by == "clock" and action != default:
        raise Mismatch(f"{where}by: the clock would have played {default or 'nothing'}.")
    _compare_entry(entry, replayed.told_to(OPEN), where)


def _viewer(export: Mapping[str, Any], referee: Referee) -> int | None:
    """An export holds the view of whoever asked for it."""
    if export.get("you") is None:
        return None
    seat = _field(_field(export, "you", dict), "seat", int, "you.")
    if not 0 <= seat < referee.game.seats:
        raise Mismatch(f"you.seat: this match has no seat {seat}.")
    return seat


def _compare_entry(found: Mapping[str, Any], replayed: Mapping[str, Any], where: str) -> None:
    _compare(found, {name: replayed[name] for name in ("kind", "seat", "action", "events")}, where)


def _compare(found: Mapping[str, Any], expected: Mapping[str, Any], where: str = "") -> None:
    """Fields that only `found` has are let be: a newer server may have added them."""
    for name, value in expected.items():
        # Tools that drop empty fields change nothing that matters.
        _compare_value(found.get(name, None if value is None else _MISSING), value, where + name)


def _compare_value(found: object, expected: object, path: str) -> None:
    if isinstance(expected, Mapping) and isinstance(found, Mapping):
        _compare(found, expected, f"{path}.")
    elif isinstance(expected, list | tuple) and isinstance(found, list | tuple):
        for index, (item, wanted) in enumerate(zip(found, expected, strict=False)):
            _compare_value(item, wanted, f"{path}[{index}]")
        if len(found) != len(expected):
            raise Mismatch(f"{path}: its length is {len(found)}, but the replay gives {len(expected)}.")
    elif found != expected or isinstance(found, bool) != isinstance(expected, bool):
        raise Mismatch(f"{path}: it is {_show(found)}, but the replay gives {_show(expected)}.")


def _field(source: Mapping[str, Any], name: str, kind: type[T], where: str = "") -> T:
    value = source.get(name, _MISSING)
    if not isinstance(value, kind) or isinstance(value, bool):
        raise Mismatch(f"{where}{name}: it is {_show(value)}, and must be {_KIND_NAMES[kind]}.")
    return value


def _show(value: object) -> str:
    if value is _MISSING:
        return "missing"
    if isinstance(value, Mapping | list | tuple):
        return "an object" if isinstance(value, Mapping) else "a list"
    text = json.dumps(value, default=str)
    return text if len(text) <= 80 else f"{text[:77]}..."
