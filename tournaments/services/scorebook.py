"""Keeping the entrants' records in step with a locked tournament's settled pairings."""

from collections.abc import Iterable, Sequence

from django.db.models import F, QuerySet

from common import sql
from games.models import Seat
from tournaments.formats import Record
from tournaments.formats.records import count_bye, count_match
from tournaments.models import Entry, Pairing, Tournament

_ENTRIES = sql.Rows(Entry)
_UNSETTLED = (Pairing.Status.PENDING, Pairing.Status.PLAYING)


class Scorebook:
    def __init__(self, tournament: Tournament, entries: Iterable[Entry]) -> None:
        self.tournament = tournament
        self.entries = {entry.seed: entry for entry in entries}
        self.records = {seed: Record.load(entry.record) for seed, entry in self.entries.items()}

    @classmethod
    def enter(cls, tournament: Tournament, pairings: Sequence[Pairing]) -> None:
        """Add pairings that have just been settled. Only their entrants' records are read."""
        if tournament.entries.exclude(version=F("player__version")).exists():
            cls(tournament, tournament.entries.select_related("player"))._follow_versions()
        book = cls(tournament, tournament.entries.filter(seed__in={seed for each in pairings for seed in each.seeds}))
        book._count(pairings, Seat.objects.filter(match__in=[each.match_id for each in pairings if each.match_id]))
        book._save()

    @classmethod
    def recount(cls, tournament: Tournament) -> None:
        """Start again from the pairings, after a result was taken back."""
        cls.from_pairings(tournament)._save()

    @classmethod
    def from_pairings(cls, tournament: Tournament) -> "Scorebook":
        book = cls(tournament, tournament.entries.all())
        book.records = {seed: Record() for seed in book.entries}
        settled = tournament.pairings.exclude(status__in=_UNSETTLED).order_by("id")
        book._count(settled, Seat.objects.filter(match__tournament=tournament.pk))
        return book

    def _count(self, pairings: Iterable[Pairing], seats: QuerySet[Seat]) -> None:
        present = {(entry.player_id, entry.version) for entry in self.entries.values()}
        seated = seats.values_list("match", "player", "version")
        outdated = {match_id for match_id, player_id, version in seated if (player_id, version) not in present}
        for pairing in pairings:
            if pairing.status == Pairing.Status.BYE:
                count_bye(self.records[pairing.seeds[0]], self.tournament.matches_per_pairing)
            else:
                count_match(self.records, pairing.seeds, pairing.ranks, telling=pairing.match_id not in outdated)

    def _follow_versions(self) -> None:
        """A bot's new version keeps the points, but its strength is measured afresh."""
        for seed, entry in self.entries.items():
            if entry.version != entry.player.version:
                entry.version = entry.player.version
                for opponent, meetings in self.records[seed].against.items():
                    meetings.evidence = self.records[opponent].against[seed].evidence = 0
        self._save()

    def _save(self) -> None:
        for seed, entry in self.entries.items():
            entry.record = self.records[seed].dump()
        _ENTRIES.update(["record", "version"], list(self.entries.values()))
        self.tournament.revision += 1
