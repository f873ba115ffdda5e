"""A match from a visitor's file. It is verified once, and its page then holds the moves, signed, in place of a row."""

import hashlib
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from django import forms
from django.core import signing
from django.core.files.uploadedfile import UploadedFile
from django.urls import reverse

from cardhall.review import can_review
from cardhall.rules import BadSetup, get_game
from cardhall.rules.narrator import Narrator
from cardhall.verify import Mismatch, read_export, verify
from common.errors import Invalid
from common.limits import Rate
from common.pages.forms import Form
from games.seat_names import seat_names

from . import options
from .catalogue import CATALOGUE
from .positions import Recording

MOST_BYTES = 16 * 2**20
OPENINGS = Rate("files opened for replay from one address", 200, 3600)

_SALT = "games.replay_files.named"
_STEP_FIELDS = ("kind", "seat", "action", "by")
_NAME_LENGTH, _NOTE_LENGTH = 60, 2000
_LIMIT = f"{MOST_BYTES // 2**20} MB"
_TOO_LARGE = (
    f"This file is over {_LIMIT}, the most that the site opens. The command “cardhall replay” reads larger ones."
)


class ReplayFileForm(Form):
    file = forms.FileField(
        label="Match file",
        help_text=f"JSON, up to {_LIMIT}.",
        error_messages={"required": "Choose a file.", "empty": "This file is empty."},
        widget=forms.FileInput({"data-most-bytes": MOST_BYTES, "data-too-large": _TOO_LARGE}),
    )


def page_context(file: UploadedFile) -> dict[str, Any]:
    """What the replay's template needs. Raises Invalid. Only what `verify` checks is taken on trust from the file."""
    if (file.size or 0) > MOST_BYTES:
        raise Invalid({"file": _TOO_LARGE})
    try:
        export = read_export(file.read())
        referee = verify(export)
    except Mismatch as problem:
        raise Invalid({"file": _text(f"{file.name} can't be replayed. {problem}", 500)}) from None
    if referee is None:
        raise Invalid({"file": "This match was cancelled before the deal, so there is nothing to replay."})
    game, log = referee.game, export["log"]
    seats = [_seat(number, seat) for number, seat in enumerate(export["seats"])]
    names = seat_names(seats)
    result = asdict(referee.result) if referee.result and export["status"] != "void" else None
    shown = {
        "id": f"file {export['seed_hash']}",
        "seats": [seat | {"text": name} for seat, name in zip(seats, names, strict=True)],
        "options": game.options,
        "seq": len(log),
        "result": result,
        "seed": export["seed"],
        "seed_hash": export["seed_hash"].lower(),
    }
    steps = [_step(entry) for entry in log]
    recording = signing.dumps([game.slug, names, export["seed"], game.options, steps], salt=_SALT, compress=True)
    review = can_review(type(game)) and reverse("file-review")
    return {
        "file_name": file.name,
        "game": CATALOGUE[game.slug],
        "shown": shown,
        "verdict": result and Narrator(type(game), names).verdict(result),
        **options.in_words(type(game), game.options),
        "source": {"url": reverse("file-positions"), "recording": recording, "review": review},
        "notes": _notes(export.get("notes"), len(log)),
        "fuel": [fuel_of(seat.get("hosted")) for seat in export["seats"]],
    }


def read_recording(signed: str) -> Recording:
    try:
        slug, names, seed, match_options, steps = signing.loads(signed, salt=_SALT)
        rules = get_game(slug)
    except (signing.BadSignature, BadSetup):
        raise Invalid({"recording": "This page is out of date. Open the file again."}) from None

    def read_log(after: int, last: int) -> list[dict[str, Any]]:
        return [dict(zip(_STEP_FIELDS, step, strict=True)) for step in steps[after:last]]

    key = hashlib.sha256(signed.encode()).hexdigest()
    return Recording(key, rules, names, seed, match_options, len(steps), read_log)


def fuel_of(hosted: object) -> dict[str, Any] | None:
    """The fuel that a seat's moves used, from its `hosted` record, which may come from anyone's file."""
    record = hosted if isinstance(hosted, dict) else {}
    allowance, thousands = record.get("allowance"), record.get("move_fuel")
    if isinstance(thousands, list) and all(type(n) is int and 0 <= n < 2**53 for n in [allowance, *thousands]):
        return {"allowance": allowance, "thousands": thousands}
    return None


def _step(entry: Mapping[str, Any]) -> list[Any]:
    if entry["kind"] in ("start", "void"):
        return [entry["kind"], None, None, "house"]
    return [entry["kind"], entry["seat"], entry.get("action"), "clock" if entry["by"] == "clock" else "player"]


def _seat(number: int, seat: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "seat": number,
        "player": _text(seat.get("player"), _NAME_LENGTH) or f"Seat {number}",
        "display_name": _text(seat.get("display_name"), _NAME_LENGTH),
    }


def _notes(notes: object, length: int) -> list[tuple[int, str]]:
    """The arena saves its bots' notes with the match."""
    listed = [note for note in notes if isinstance(note, dict)] if isinstance(notes, list) else []
    by_seq = {note["seq"]: _text(note.get("note"), _NOTE_LENGTH) for note in listed if type(note.get("seq")) is int}
    return [(seq, text) for seq, text in by_seq.items() if text and 0 < seq <= length]


def _text(value: object, length: int) -> str:
    """JSON can spell half of a surrogate pair, which no page can hold."""
    return value.strip()[:length].encode(errors="replace").decode() if isinstance(value, str) else ""
