"""Which entrants a running tournament is waiting for, and for how long."""

from collections import Counter, defaultdict
from statistics import fmean
from typing import NamedTuple

from games.models import Seat
from tournaments.models import Entry, Pairing, Tournament

from .lists import entries

_RECENT_MATCHES = 1000


class Awaited(NamedTuple):
    entry: Entry
    matches_left: int
    """Outside a gauntlet, only those that are paired so far."""
    seconds_each: float | None
    """None until one of its matches has taken some time."""

    @property
    def seconds_left(self) -> float:
        return self.matches_left * (self.seconds_each or 0)


def waiting_for(tournament: Tournament) -> list[Awaited]:
    """The longest wait first."""
    by_seed, seconds = entries(tournament, with_records=False), _recent_seconds(tournament)
    unsettled = tournament.pairings.filter(status__in=[Pairing.Status.PENDING, Pairing.Status.PLAYING])
    left = Counter(seed for seeds in unsettled.values_list("seeds", flat=True) for seed in seeds)
    if tournament.is_gauntlet:
        left.update({entry.seed: len(tournament.gauntlet) - entry.dealt for entry in by_seed})
    awaited = [
        Awaited(entry, left[entry.seed], fmean(each) if (each := seconds.get(entry.player_id)) else None)
        for entry in by_seed
        if left[entry.seed]
    ]
    return sorted(awaited, key=lambda each: (-each.seconds_left, -each.matches_left))


def _recent_seconds(tournament: Tournament) -> dict[int, list[float]]:
    """By player. Among the server's bots it is CPU time, which leaves out the wait for a worker."""
    recent = tournament.matches.order_by("-created_at").values("pk")[:_RECENT_MATCHES]
    fields = ("player", "match__pairing__load", "match__worker_ms", "match__created_at", "match__ended_at")
    seconds = defaultdict(list)
    for player_id, load, worker_ms, began, ended in Seat.objects.filter(match__in=recent).values_list(*fields):
        if ended:
            seconds[player_id].append(worker_ms / 1000 if load else (ended - began).total_seconds())
    return seconds
