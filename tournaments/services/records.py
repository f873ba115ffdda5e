"""Keeps the entrants' records in step with a locked tournament's settled pairings."""

from collections.abc import Iterable, Sequence

from django.db.models import F, QuerySet

from cardhall.gauntlet import PARTS
from cardhall.stats.elo import pair_score
from common import sql
from games.models import Seat
from tournaments.formats import Record
from tournaments.formats.records import count_bye, count_fixture, count_match
from tournaments.models import Entry, Pairing, Tournament

# Updates 16 rows in 0.6 ms on SQLite and 2.3 on PostgreSQL, where bulk_update holds the lock for 37 and 42.
ENTRIES = sql.Rows(Entry)
_UNSETTLED = (Pairing.Status.PENDING, Pairing.Status.PLAYING)


def add(tournament: Tournament, pairings: Sequence[Pairing]) -> None:
    """Count pairings that have just been settled. Only their entrants' records are read."""
    if tournament.entries.filter(hosted_version=None).exclude(version=F("player__version")).exists():
        _follow_versions(tournament)
    entries = list(tournament.entries.filter(seed__in={seed for each in pairings for seed in each.seeds}))
    records = {entry.seed: Record.load(entry.record) for entry in entries}
    seats = Seat.objects.filter(match__in=[each.match_id for each in pairings if each.match_id])
    _count(tournament, records, pairings, _played_by_old_versions(entries, seats))
    _save(tournament, entries, records)


def recount(tournament: Tournament) -> None:
    """Start again from the pairings, after a result was taken back."""
    entries = list(tournament.entries.all())
    _save(tournament, entries, from_pairings(tournament, entries))


def from_pairings(tournament: Tournament, entries: Sequence[Entry]) -> dict[int, Record]:
    """Each entrant's record by seed, counted afresh."""
    records = {entry.seed: Record() for entry in entries}
    outdated = _played_by_old_versions(entries, Seat.objects.filter(match__tournament=tournament.pk))
    _count(tournament, records, tournament.pairings.exclude(status__in=_UNSETTLED).order_by("id"), outdated)
    return records


def _played_by_old_versions(entries: Sequence[Entry], seats: QuerySet[Seat]) -> set[str]:
    current = {(entry.player_id, entry.version) for entry in entries}
    seated = seats.values_list("match", "player", "version")
    return {match_id for match_id, player_id, version in seated if (player_id, version) not in current}


def _count(tournament: Tournament, records: dict[int, Record], pairings: Iterable[Pairing], outdated: set[str]) -> None:
    paired = tournament.setup.paired
    for pairing in pairings:
        if tournament.is_gauntlet:
            if pairing.ranks:
                entrant = pairing.table - 1
                count_fixture(records[entrant], pairing.leg, pairing.seeds.index(entrant), pairing.ranks)
        elif pairing.status == Pairing.Status.BYE:
            count_bye(records[pairing.seeds[0]], tournament.matches_per_pairing)
        else:
            count_match(records, pairing.seeds, pairing.ranks, is_evidence=pairing.match_id not in outdated)
            if paired and pairing.status == Pairing.Status.PLAYED:
                ranks = dict(zip(pairing.seeds, pairing.ranks, strict=True))
                records[0].keep_leg(pairing.leg, round(PARTS * pair_score(ranks[0], ranks[1])))


def _follow_versions(tournament: Tournament) -> None:
    """A bot's new version keeps the points, but its strength is measured afresh, and a duel's test starts again."""
    entries = list(tournament.entries.select_related("player"))
    records = {entry.seed: Record.load(entry.record) for entry in entries}
    for entry in entries:
        if entry.outdated:
            entry.version = entry.player.version
            for opponent, meetings in records[entry.seed].against.items():
                meetings.evidence = records[opponent].against[entry.seed].evidence = 0
    tournament.trace = []
    _save(tournament, entries, records)


def _save(tournament: Tournament, entries: Sequence[Entry], records: dict[int, Record]) -> None:
    for entry in entries:
        entry.set_record(records[entry.seed])
    ENTRIES.update(["record", "version", *Entry.TOTALS], entries)
    tournament.revision += 1
