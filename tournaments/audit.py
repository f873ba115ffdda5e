"""Checks that tournaments agree with the matches. It is safe to run on a live server."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from django.db.models import Count, F

from common.snapshots import snapshot
from games.models import Match, Seat

from .formats import Record
from .formats.gauntlet import opponent_seed
from .models import Entry, Pairing, Tournament
from .services import records

Status = Pairing.Status


def problems() -> Iterator[str]:
    """A sentence for each thing that is wrong."""
    for tournament_id in list(Tournament.objects.exclude(started_at=None).values_list("id", flat=True)):
        with snapshot():
            tournament = Tournament.objects.get(pk=tournament_id)
            found = [*_each_pairing_played_once(tournament), *_totals_agree(tournament)]
        yield from (f"Tournament {tournament_id}: {problem}" for problem in found)


def _each_pairing_played_once(tournament: Tournament) -> Iterator[str]:
    matches = Match.objects.filter(tournament=tournament.pk).exclude(status=Match.Status.VOID)
    for match_id in matches.filter(pairing=None).values_list("id", flat=True):
        yield f"match {match_id} belongs to no pairing."
    players = dict(tournament.entries.values_list("seed", "player"))
    players |= {opponent_seed(place): each.player_id for place, each in enumerate(tournament.frozen_opponents.all())}
    seated = defaultdict(list)
    seats = Seat.objects.filter(match__in=matches).order_by("number")
    for match_id, player_id, rank in seats.values_list("match", "player", "rank"):
        seated[match_id].append((player_id, rank))
    dealt = tournament.pairings.filter(status__in=[Status.PLAYING, Status.PLAYED]).annotate(counted=F("match__counted"))
    for pairing in dealt:
        if pairing.match_id is None or (pairing.status == Status.PLAYING and pairing.counted):
            yield f"{pairing} has lost track of its match."
        elif pairing.status == Status.PLAYED and pairing.match_id in seated:
            places = zip(pairing.seeds, pairing.ranks, strict=True)
            if [(players[seed], rank) for seed, rank in places if rank] != seated[pairing.match_id]:
                yield f"{pairing} differs from the result of match {pairing.match_id}."


def _totals_agree(tournament: Tournament) -> Iterator[str]:
    counts = Counter(dict(tournament.pairings.values_list("status").annotate(Count("id"))))
    done = counts[Status.PLAYED] + counts[Status.WALKOVER] + counts[Status.VOID]
    if (tournament.done, tournament.paired) != (done, done + counts[Status.PENDING] + counts[Status.PLAYING]):
        yield f"its progress says {tournament.done} of {tournament.paired}, which its pairings don't bear out."
    if tournament.over and counts[Status.PENDING]:
        yield "it is over, yet some pairings are pending."
    entries = list(tournament.entries.select_related("player"))
    recounted = records.from_pairings(tournament, entries)
    for entry in entries:
        record, right = Record.load(entry.record), recounted[entry.seed]
        if any({getattr(record, name), getattr(entry, name)} != {getattr(right, name)} for name in Entry.TOTALS):
            yield f"the record of {entry.player} differs from its pairings."
