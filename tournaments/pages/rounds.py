"""One round of a tournament, laid out for its page: who met whom, and how each match ended."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from django.db.models import F

from games.models import Match
from tournaments.formats import Record
from tournaments.formats.records import count_bye, count_match
from tournaments.models import Entry, Pairing, Tournament
from tournaments.selectors import lists

_MOST_MATCHES = 1000
Status = Pairing.Status


def shown(tournament: Tournament, typed: str) -> dict[str, Any] | None:
    """The round that was asked for, or else the latest that has begun. A duel and a gauntlet have none."""
    if tournament.format == Tournament.Format.DUEL or tournament.is_gauntlet or not tournament.round:
        return None
    number = int(typed) if typed.isascii() and typed.isdigit() and len(typed) < 7 else 0
    if not 1 <= number <= tournament.round:
        begun = tournament.pairings.exclude(status=Status.PENDING).order_by("-round").values_list("round", flat=True)
        number = begun.first() or 1
    entries = lists.entries(tournament, with_records=False)
    found = tournament.pairings.filter(round=number).annotate(match_status=F("match__status")).order_by("table", "leg")
    pairings = list(found[:_MOST_MATCHES])
    tables = groupby(pairings, key=lambda pairing: pairing.table)
    meetings = [_meeting(tournament, list(legs), entries) for _, legs in tables]
    return {"number": number, "meetings": meetings, "cut_short": len(pairings) == _MOST_MATCHES}


def _meeting(tournament: Tournament, pairings: Sequence[Pairing], entries: Sequence[Entry]) -> dict[str, Any]:
    """The matches of one table: each entrant's points, and each match's outcome in words."""
    records = {seed: Record() for seed in sorted(pairings[0].seeds)}
    for pairing in pairings:
        if pairing.status == Status.BYE:
            count_bye(records[pairing.seeds[0]], tournament.matches_per_pairing)
        elif pairing.ranks:
            count_match(records, pairing.seeds, pairing.ranks)
    return {
        "points": [(entries[seed].name, record.points) for seed, record in records.items()],
        "legs": [(_outcome(each, entries), each.match_id) for each in pairings],
    }


def _outcome(pairing: Pairing, entries: Sequence[Entry]) -> str:
    away = [
        f"{entries[seed].name} {'withdrew' if entries[seed].has_left else 'was offline'}" for seed in pairing.absent
    ]
    if pairing.status == Status.WALKOVER:
        return f"Walkover: {', '.join(away)}"
    if pairing.status != Status.PLAYED:
        unplayed = {"bye": "Bye: no opponent this round", "void": "Void", "playing": "Playing", "pending": "To come"}
        return unplayed[pairing.status]
    first = [entries[seed].name for seed, rank in zip(pairing.seeds, pairing.ranks, strict=True) if rank == 1]
    voided = ["voided by staff, but the bracket stands"] * (getattr(pairing, "match_status", "") == Match.Status.VOID)
    return "; ".join([f"{first[0]} won" if len(first) == 1 else "Drawn", *away, *voided])
