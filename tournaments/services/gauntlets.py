"""Deals a gauntlet. Each entrant works through the same list of fixtures at its own pace.

A pairing is made only when its match is dealt, so a big class never has thousands of rows written at once.
"""

import math
from datetime import datetime

from django.db.models import Count, Min, Q, QuerySet
from django.utils import timezone

from common.uptime import Uptime
from tournaments.formats.gauntlet import opponent_seed
from tournaments.models import Entry, Opponent, Pairing, Tournament

from . import freezing, records
from .dealing import NEXT_SWEEP, WORKER_LOAD, Batch

# A slow entrant holds no more of the workers than this, while there are enough others to fill them.
_FEWEST_AT_ONCE = 4
Status = Pairing.Status


def is_complete(tournament: Tournament) -> bool:
    """Whether every entrant has played every fixture."""
    return tournament.done == tournament.paired and not _unfinished(tournament).exists()


def deal(tournament: Tournament, now: Uptime) -> bool:
    """Fill the workers for a locked gauntlet. True if there is more to do at once."""
    dealer = _Dealer(tournament, now)
    ready = _unfinished(tournament).filter(held=False).select_related("player", "hosted_version").defer("record")
    if leaver := ready.filter(Q(withdrawn=True) | Q(player__is_active=False)).first():
        dealer.give_up(leaver)
        return True
    for pairing in tournament.pairings.filter(status=Status.PENDING):  # its match was void
        dealer.seat(pairing, tournament.entries.get(seed=pairing.table - 1))
    # Those that are furthest behind go first, so an early end leaves everyone with about as many matches.
    entries = list(ready.order_by("dealt", "seed")[:WORKER_LOAD])
    at_once = max(_FEWEST_AT_ONCE, math.ceil(WORKER_LOAD / max(1, len(entries))))
    for entry in entries:
        for _ in range(min(at_once - dealer.in_play.get(entry.seed + 1, 0), len(dealer.gauntlet) - entry.dealt)):
            if dealer.load < WORKER_LOAD:
                dealer.seat(dealer.next_pairing(entry), entry)
    dealer.save()
    records.ENTRIES.update(["dealt"], entries)
    return False


def _unfinished(tournament: Tournament) -> QuerySet[Entry]:
    return tournament.entries.filter(dealt__lt=len(tournament.gauntlet))


class _Dealer(Batch):
    def __init__(self, tournament: Tournament, now: Uptime) -> None:
        super().__init__(tournament, now)
        self.gauntlet = tournament.gauntlet
        self.opponents = list(tournament.frozen_opponents.select_related("player", "hosted_version"))
        self.in_play: dict[int, int] = dict(self.playing.values_list("table").annotate(Count("id")))

    def next_pairing(self, entry: Entry) -> Pairing:
        """Its round is the deal, its table the entrant, and its leg the fixture, each counted from 1."""
        fixture = self.gauntlet.fixture(entry.dealt)
        seeds = [opponent_seed(fixture.opponent)] * self.gauntlet.seats
        seeds[fixture.seat] = entry.seed
        entry.dealt += 1
        self.tournament.paired += 1
        self.tournament.round = max(self.tournament.round, fixture.deal + 1)
        place = {"round": fixture.deal + 1, "table": entry.seed + 1, "leg": entry.dealt}
        return Pairing(tournament=self.tournament, stage=self.tournament.stage, seeds=seeds, **place)

    def seat(self, pairing: Pairing, entry: Entry) -> None:
        fixture = self.gauntlet.fixture(pairing.leg - 1)
        table: list[Entry | Opponent] = [self.opponents[fixture.opponent]] * self.gauntlet.seats
        table[fixture.seat] = entry
        self.add(pairing, table, fixture.seed, self.tournament.unrated_reason)

    def give_up(self, entry: Entry) -> None:
        """An entrant that has left loses the rest of its fixtures by walkover."""
        while entry.dealt < len(self.gauntlet):
            pairing = self.next_pairing(entry)
            pairing.absent = [entry.seed]
            self.add_walkover(pairing)
        entry.save(update_fields=["dealt"])
        self.save()


def hold_late_entries(tournament: Tournament) -> None:
    """As a locked gauntlet starts. It plays on while students with extensions finish, who then get the same deals."""
    late = tournament.students.exclude(deadline=None).exclude(owner=None).values("owner")
    tournament.entries.filter(player__owner__in=late, pinned=False).update(held=True)


def release_late_entries(tournament: Tournament) -> datetime | None:
    """Let a locked gauntlet's held entries play once their code is in. It gives the time to look again, if any."""
    now = timezone.now()
    extended = tournament.students.filter(deadline__gt=now)
    upcoming: datetime | None = extended.aggregate(at=Min("deadline"))["at"]
    due = tournament.entries.filter(held=True).exclude(player__owner__in=extended.exclude(owner=None).values("owner"))
    if not due.exists():
        return upcoming
    freezing.follow_terms(tournament)
    checked = due.exclude(player__owner__in=freezing.awaited_checks(tournament))
    checked.filter(hosted_version=None).update(withdrawn=True)
    checked.update(held=False)
    return now + NEXT_SWEEP if due.exists() else upcoming
