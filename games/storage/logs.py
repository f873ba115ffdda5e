"""The turn log in the database: a row an entry, or packed. One reader serves both forms."""

import zlib
from collections.abc import Iterable, Mapping, Sequence

import orjson
from django.db import connection, transaction
from django.db.models import Q

from cardhall.log import Entry
from common import sql
from common.times import rfc3339
from games.models import LogPack, LogRow, Match

PACK_ENTRIES = 1000
_ROWS = sql.Rows(LogRow)
_COLUMNS = ", ".join(f'e."{name}"' for name in Entry._fields)
_SPANS_A_QUERY = 200
_MOST_RECENT = 200
# Left to plan a plain join, PostgreSQL reads each match's whole log to find its last few entries.
_READ_SPANS = {
    "postgresql": (
        f"SELECT e.match_id, {_COLUMNS} FROM json_array_elements(%s::json) span CROSS JOIN LATERAL ("
        "SELECT * FROM games_logrow WHERE match_id = span->>0 AND seq > (span->>1)::int AND seq <= (span->>2)::int "
        "ORDER BY seq) e"
    ),
    "sqlite": (
        f"SELECT e.match_id, {_COLUMNS} FROM json_each(%s) span CROSS JOIN games_logrow e "
        "WHERE e.match_id = json_extract(value, '$[0]') "
        "AND e.seq > json_extract(value, '$[1]') AND e.seq <= json_extract(value, '$[2]')"
    ),
}

Span = tuple[int, int]
"""The entries after the first seq, up to and including the second."""


def append(new: Iterable[tuple[Match, Sequence[Entry]]]) -> None:
    rows: list[tuple[object, ...]] = []
    packs: list[LogPack] = []
    for match, entries in new:
        if match.unattended:
            packs += _packs(match, entries)
        else:
            rows += [(match.id, *entry) for entry in entries]
    _ROWS.insert(["match_id", *Entry._fields], rows)
    if packs:
        LogPack.objects.bulk_create(packs)


def read(match: Match, after: int = 0, limit: int | None = None) -> list[Entry]:
    """Never past `match.seq`, so that the entries agree with the match as it was read."""
    last = match.seq if limit is None else min(match.seq, after + limit)
    return read_many({match.id: (after, last)})[match.id]


def read_many(spans: Mapping[str, Span]) -> dict[str, list[Entry]]:
    found: dict[str, dict[int, Entry]] = {match_id: {} for match_id in spans}
    wanted = [(match_id, after, last) for match_id, (after, last) in spans.items() if after < last]
    for start in range(0, len(wanted), _SPANS_A_QUERY):
        some = wanted[start : start + _SPANS_A_QUERY]
        # Rows before packs: a log that is packed between the two reads is then still found.
        _read_rows(some, found)
        _read_packs([(id, after, last) for id, after, last in some if len(found[id]) < last - after], found)
    return {match_id: [entries[seq] for seq in sorted(entries)] for match_id, entries in found.items()}


def _read_rows(spans: list[tuple[str, int, int]], found: dict[str, dict[int, Entry]]) -> None:
    for match_id, *fields, at, events in sql.rows(_READ_SPANS[connection.vendor], [sql.as_json(spans)]):
        entry = Entry._make([*fields, rfc3339(at), orjson.loads(events)])
        found[match_id][entry.seq] = entry


def _read_packs(spans: list[tuple[str, int, int]], found: dict[str, dict[int, Entry]]) -> None:
    if not spans:
        return
    overlap = Q(*(Q(match=id, last_seq__gt=after, first_seq__lte=last) for id, after, last in spans), _connector="OR")
    bounds = {match_id: (after, last) for match_id, after, last in spans}
    for match_id, data in LogPack.objects.filter(overlap).values_list("match", "data"):
        after, last = bounds[match_id]
        for fields in orjson.loads(zlib.decompress(data)):
            if after < fields[0] <= last:
                found[match_id][fields[0]] = Entry._make(fields)


def move_at(match: Match, seat: int, turn: int) -> tuple[str | None, str] | None:
    """The action that a seat made on one of its turns, and by whom."""
    row = LogRow.objects.filter(match=match, seat=seat, turn=turn).values_list("action", "by").first()
    return row or next(((e.action, e.by) for e in read(match) if e.seat == seat and e.turn == turn), None)


def since_last_move(match: Match, seat: int) -> list[Entry]:
    """From the seat's last move on. If it has made none, or the log is packed, the last entries."""
    turn = match.referee.turns[seat] - 1 if match.referee else -1
    seq = LogRow.objects.filter(match=match, seat=seat, turn=turn).values_list("seq", flat=True).first()
    return read(match, max(seq or 1, match.seq - _MOST_RECENT) - 1)


def _packs(match: Match, entries: Sequence[Entry]) -> list[LogPack]:
    runs = [entries[start : start + PACK_ENTRIES] for start in range(0, len(entries), PACK_ENTRIES)]
    return [
        LogPack(
            match_id=match.id,
            first_seq=run[0].seq,
            last_seq=run[-1].seq,
            data=zlib.compress(orjson.dumps([tuple(entry) for entry in run]), 3),
        )
        for run in runs
    ]


@transaction.atomic
def pack(match_id: str) -> None:
    """Rewrite the log of a match that is over as a few compressed records."""
    match = Match.objects.select_for_update(no_key=True).get(pk=match_id)
    packs = _packs(match, read(match))
    LogRow.objects.filter(match=match).delete()
    LogPack.objects.filter(match=match).delete()
    LogPack.objects.bulk_create(packs)
    Match.objects.filter(pk=match_id).update(packed=True)
