"""Deals a gauntlet. Each entrant works through the same list of fixtures at its own pace.

A pairing is made only when its match is dealt, so a big class never has thousands of rows written at once.
"""

import math

from django.db.models import Count, Q, QuerySet, Sum
from django.utils import timezone

from cardhall.bots import house_bots
from common import sql
from common.uptime import Uptime
from games.services.opening import Plan, open_matches
from tournaments.formats.gauntlet import opponent_seed
from tournaments.models import Entry, Opponent, Pairing, Tournament

from . import records
from .dealing import SEARCHER_LOAD, WORKER_LOAD, plan_for

# A slow entrant holds no more of the workers than this, while there are enough others to fill them.
_FEWEST_AT_ONCE = 4
_ENTRIES = sql.Rows(Entry)
Status = Pairing.Status


def is_complete(tournament: Tournament) -> bool:
    """Whether every entrant has played every fixture."""
    return tournament.done == tournament.paired and not _unfinished(tournament).exists()


def lost_opponent(tournament: Tournament) -> Opponent | None:
    """One that was retired or suspended. It resigns its matches, so the marks can't be compared any more."""
    return tournament.frozen_opponents.filter(player__is_active=False).first()


def deal(tournament: Tournament, now: Uptime) -> bool:
    """Fill the workers for a locked gauntlet. True if there is more to do at once."""
    dealer = _Dealer(tournament)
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
    dealer.open(now)
    _ENTRIES.update(["dealt"], entries)
    return False


def _unfinished(tournament: Tournament) -> QuerySet[Entry]:
    return tournament.entries.filter(dealt__lt=len(tournament.gauntlet))


class _Dealer:
    def __init__(self, tournament: Tournament) -> None:
        self.tournament, self.gauntlet = tournament, tournament.gauntlet
        self.opponents = list(tournament.frozen_opponents.select_related("player", "hosted_version"))
        self.searchers = {name for name, bot in house_bots(tournament.game).items() if not bot.quick}
        playing = tournament.pairings.filter(status=Status.PLAYING)
        self.load: int = playing.aggregate(load=Sum("load", default=0))["load"]
        self.in_play: dict[int, int] = dict(playing.values_list("table").annotate(Count("id")))
        self.seated: list[tuple[Pairing, Plan]] = []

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
        pairing.status, pairing.deals = Status.PLAYING, pairing.deals + 1
        pairing.load = SEARCHER_LOAD if any(each.player.name in self.searchers for each in table) else 1
        self.load += pairing.load
        self.seated.append((pairing, plan_for(self.tournament, table, fixture.seed)))

    def open(self, now: Uptime) -> None:
        if not self.seated:
            return
        pairings, plans = zip(*self.seated, strict=True)
        for pairing, match in zip(pairings, open_matches(plans, now), strict=True):
            pairing.match = match
            if pairing.pk:
                pairing.save()
        Pairing.objects.bulk_create(pairing for pairing in pairings if not pairing.pk)
        self.tournament.dealt_at = timezone.now()

    def give_up(self, entry: Entry) -> None:
        """An entrant that has left loses the rest of its fixtures by walkover."""
        lost = [self.next_pairing(entry) for _ in range(entry.dealt, len(self.gauntlet))]
        for pairing in lost:
            pairing.status, pairing.absent = Status.WALKOVER, [entry.seed]
            pairing.ranks = [None if seed == entry.seed else 1 for seed in pairing.seeds]
        entry.save(update_fields=["dealt"])
        self.tournament.done += len(Pairing.objects.bulk_create(lost, batch_size=1000))
        records.add(self.tournament, lost)
