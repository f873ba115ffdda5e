"""Check an exported match: the deal is the one that was promised, and every move follows from it."""

import hashlib
import json
import re
from collections import deque
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from .match_json import EXPORT_FORMAT
from .mismatch import Mismatch, compare, field, show
from .referee import Referee
from .replay import replay
from .rules import BadSetup, Game, get_game

__all__ = ["EXPORT_FORMAT", "MAX_EXPORT_BYTES", "Mismatch", "read_export", "verify"]

MAX_EXPORT_BYTES = 64 * 2**20
# A value takes far more memory than its text does. The longest possible match has under a million.
MAX_EXPORT_VALUES = 3_000_000


def read_export(saved: bytes) -> dict[str, Any]:
    """Parse a saved export, which is JSON in UTF-8, UTF-16 or UTF-32."""
    if len(saved) > MAX_EXPORT_BYTES:
        raise Mismatch(f"It is too large: the limit is {MAX_EXPORT_BYTES // 2**20} MB.")
    if sum(map(saved.count, b",[{")) > MAX_EXPORT_VALUES:
        raise Mismatch(f"It is too large: the limit is {MAX_EXPORT_VALUES:,} JSON values.")
    if not saved.strip():
        raise Mismatch("It is empty.")
    try:
        export = json.loads(saved, parse_float=_number)
    except UnicodeDecodeError:
        raise Mismatch("It is not text in UTF-8 or UTF-16. Save it in one of those.") from None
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
    log = field(export, "log", list)
    for index, entry in enumerate(log):
        if not isinstance(entry, Mapping):
            raise Mismatch(f"Entry {index + 1}: must be an object, not {show(entry)}.")
        compare(entry, {"seq": index + 1}, f"Entry {index + 1}: ")
    if not log:
        raise Mismatch("log: it is empty.")
    if void != (log[-1].get("kind") == "void"):
        raise Mismatch(f"status: it is {export['status']}, but the last entry is {show(log[-1].get('kind'))}.")

    played = log[:-1] if void else log
    if not played:
        if export.get("seed") is not None:
            _promised_seed(export)
        compare(export, {"seq": 1, "result": None})
        return None

    referee, version = _replay(export, played)
    result = None if void else referee.result
    if result is None and not void:
        raise Mismatch(f"log: it stops at entry {len(log)}, before the match is over.")
    view = _view_as_of(export, referee, version)
    compare(export, {"seq": len(log), "to_act": [], "view": view, "result": result and asdict(result)})
    return referee


def _check_format(export: Mapping[str, Any]) -> None:
    if "format" not in export:
        raise Mismatch("format: it is missing, so this is not an export. Get one from /api/v1/matches/ID/export.")
    if field(export, "format", int) != EXPORT_FORMAT:
        raise Mismatch(f"format: it is {export['format']}, and this version of Cardhall reads {EXPORT_FORMAT}.")
    if field(export, "status", str) not in ("finished", "void"):
        raise Mismatch(f"status: it is {show(export['status'])}. Only a finished or void match can be checked.")


def _promised_seed(export: Mapping[str, Any]) -> bytes:
    if not re.fullmatch("[0-9a-fA-F]{64}", field(export, "seed", str)):
        raise Mismatch("seed: must be 64 hex digits.")
    seed = bytes.fromhex(export["seed"])
    if hashlib.sha256(seed).hexdigest() != field(export, "seed_hash", str).lower():
        raise Mismatch("seed: its SHA-256 is not seed_hash, so this is not the deal that was promised.")
    return seed


def _rules(export: Mapping[str, Any]) -> type[Game]:
    game = get_game(field(export, "game", str))
    if field(export, "rules_version", int) != game.rules_version:
        raise Mismatch(
            f"rules_version: it is {export['rules_version']}, and this version of Cardhall has {game.rules_version}."
        )
    return game


def _fields_versions(export: Mapping[str, Any], rules: type[Game]) -> tuple[int, int]:
    """The version of the game's fields at the deal, and at the export. Release 1.0.0 wrote neither."""
    if export.get("fields_version") is None:
        return 0, 0
    stated, newest = field(export, "fields_version", dict), rules.fields_version()
    dealt, exported = (field(stated, when, int, "fields_version.") for when in ("deal", "export"))
    if not 0 <= dealt <= exported <= newest:
        raise Mismatch(
            f"fields_version: it is {dealt} at the deal and {exported} at the export, "
            f"and this version of Cardhall reads 0 to {newest}."
        )
    return dealt, exported


def _replay(export: Mapping[str, Any], log: list[Any]) -> tuple[Referee, int]:
    """The match as its log leaves it, and the version of the export's own fields."""
    seed, seats = _promised_seed(export), field(export, "seats", list)
    compare(export, {"seats": [{"seat": seat} for seat in range(len(seats))]})
    try:
        rules, options = _rules(export), field(export, "options", dict)
        dealt, exported = _fields_versions(export, rules)
        (last,) = deque(replay(rules, len(seats), seed, options, log, check=True, fields_version=dealt), maxlen=1)
    except BadSetup as problem:
        raise Mismatch(str(problem)) from None
    if last.entry.kind == "void":
        raise Mismatch(f'Entry {last.entry.seq}: kind: "void" can\'t come here.')
    if missing := [name for name in rules.options_as_of(dealt) if name not in options]:
        raise Mismatch(f"options.{missing[0]}: it is missing.")
    return last.referee, max(exported, last.fields_version)


def _view_as_of(export: Mapping[str, Any], referee: Referee, version: int) -> dict[str, Any]:
    """The replay's view, without the fields that were added after the export was written."""
    game, found = referee.game, field(export, "view", dict)
    version = max([version, *(added.version for added in game.additions if found.keys() & added.view_fields)])
    later = {name for added in game.additions if added.version > version for name in added.view_fields}
    return {name: value for name, value in game.view(_viewer(export, referee)).items() if name not in later}


def _viewer(export: Mapping[str, Any], referee: Referee) -> int | None:
    """An export holds the view of whoever asked for it."""
    if export.get("you") is None:
        return None
    seat = field(field(export, "you", dict), "seat", int, "you.")
    if not 0 <= seat < referee.game.seats:
        raise Mismatch(f"you.seat: this match has no seat {seat}.")
    return seat
