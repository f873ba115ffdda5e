"""Bots' notes on their moves, in the database."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

import orjson
from django.utils import timezone

from games.models import Match, NoteBatch

_ROW_BYTES = 200  # what a row and its indexes take besides the text


class Note(NamedTuple):
    seq: int
    seat: int
    turn: int
    text: str


def append(new: Iterable[tuple[Match, Mapping[int, list[tuple[int, int | None, str]]]]]) -> None:
    """Each match comes with its new (seq, turn, text) by seat."""
    batches = [
        NoteBatch(
            match_id=match.id,
            seat=seat,
            notes=notes,
            player_id=match.seat_states[seat].player_id,
            size=_ROW_BYTES + len(orjson.dumps(notes)),
            created_at=timezone.now(),
        )
        for match, by_seat in new
        for seat, notes in by_seat.items()
    ]
    if batches:
        NoteBatch.objects.bulk_create(batches)


def read(match: Match, seats: Collection[int]) -> list[Note]:
    batches = NoteBatch.objects.filter(match=match, seat__in=seats).values_list("seat", "notes")
    return sorted(Note(seq, seat, turn, text) for seat, notes in batches for seq, turn, text in notes)
