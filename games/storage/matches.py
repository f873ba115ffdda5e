"""Reading and writing the rows of matches and their seats."""

from collections.abc import Collection, Sequence

from common import sql
from games.models import Match, Seat

from . import recent

_MATCHES = sql.Rows(Match)

# A move writes every column but those named here, so a new column is saved unless someone decides otherwise.
_SET_AT_CREATION = (
    *("id", "game", "rules_version", "options", "seed", "seed_given", "move_seconds", "bank_seconds", "house_delay"),
    *("rated", "unrated_reason", "creator_id", "invite_token", "queued", "tournament_id", "staff_event"),
    *("created_at", "private", "metadata", "low_priority"),
)
_CHANGED_WITH_SEATS = ("status", "result", "void_reason", "counted", "packed", "started_at", "ended_at")
_ALL_COLUMNS = [field.attname for field in Match._meta.concrete_fields if not field.primary_key]
_MOVE_COLUMNS = [name for name in _ALL_COLUMNS if name not in _SET_AT_CREATION + _CHANGED_WITH_SEATS]


def read(match_ids: Collection[str]) -> list[Match]:
    return _MATCHES.select(f"WHERE {sql.among('id')}", [sql.as_json(list(match_ids))]) if match_ids else []


def lock(match_ids: Collection[str], *, wait: bool = True) -> list[Match]:
    """Lock and read, in id order, so that two batches can't deadlock."""
    if not match_ids:
        return []
    which, ids = f"WHERE {sql.among('id')} ORDER BY id {sql.for_update(wait=wait)}", [sql.as_json(list(match_ids))]
    if not recent.has_any(match_ids):
        return _MATCHES.select(which, ids)
    found = {
        row[0]: recent.take(*row) for row in sql.rows(f"SELECT id, revision, due_at FROM games_match {which}", ids)
    }
    found |= {match.id: match for match in read([match_id for match_id, match in found.items() if match is None])}
    return list(filter(None, found.values()))


def lock_if_unchanged(match: Match) -> bool:
    """Lock the match's row. False if it has been saved since `match` was read."""
    revisions = Match.objects.select_for_update(no_key=True).values_list("revision", flat=True)
    return revisions.get(pk=match.id) == match.revision


def write_moves(matches: Sequence[Match]) -> None:
    """Save matches in which only play has gone on."""
    _MATCHES.update(_MOVE_COLUMNS, matches)


def write_whole(matches: Sequence[Match]) -> None:
    """Save matches that are new, or whose seats or status have changed, with their Seat rows."""
    if not matches:
        return
    _MATCHES.update(_ALL_COLUMNS, [match for match in matches if not match._state.adding])
    _MATCHES.create([match for match in matches if match._state.adding])
    Seat.objects.bulk_create(
        [seat for match in matches for seat in seat_rows(match)],
        update_conflicts=True,
        unique_fields=["match", "number"],
        update_fields=Seat.COPIED,
    )


def delete_dropped_seats(match: Match) -> None:
    Seat.objects.filter(match=match, number__gte=len(match.seat_states)).delete()


def seat_rows(match: Match) -> list[Seat]:
    return [
        Seat(
            match_id=match.id,
            number=seat,
            player_id=state.player_id,
            version=state.version,
            live=state.seated and not state.left and not match.over,
            challenged=state.challenged,
            rank=match.result and match.result["ranks"][seat],
            score=match.result and match.result["scores"][seat],
            cpu_ms=state.cpu_ms if match.over else 0,
            created_at=match.created_at,
        )
        for seat, state in enumerate(match.seat_states)
    ]
