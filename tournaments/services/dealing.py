"""Turns a tournament's pending pairings into matches, as bots and workers have room, or else into walkovers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from django.conf import settings
from django.db.models import Sum
from django.utils import timezone

from cardhall.bots import house_bots
from cardhall.gauntlet import deal_seed
from common import limits, sql
from common.uptime import Uptime
from games import selectors as matches
from games.services import capacity
from games.services.opening import Plan, lock_players, open_matches
from games.services.rating_rules import unrated_reason_in_seats
from players.models import Player
from tournaments import selectors
from tournaments.models import Entry, Opponent, Pairing, Tournament

from . import grace, records

# The load that one tournament may put on the workers, in matches among house and hosted bots. More is dealt when half
# has ended, so the workers never run dry and no long queue builds up ahead of others. Most matches weigh 1.
WORKER_LOAD, SEARCHER_LOAD = 32, 11
_BATCH_SIZE = 100
_LOOK_AHEAD = 200
# Updates 16 rows in 0.4 ms on SQLite and 0.8 on PostgreSQL, where bulk_update holds the lock for 19 and 30.
_PAIRINGS = sql.Rows(Pairing)


@dataclass(slots=True)
class Backlog:
    waiting: bool = False
    """Some pairing waits for a bot to come online or to have room. Neither sends a signal, so the sweep must poll."""
    ready: bool = False
    """The batch was full, and more could be dealt at once."""


def deal(tournament: Tournament, now: Uptime, *, thorough: bool) -> Backlog:
    """Deal one batch for a locked tournament. Unless `thorough`, look only a little past pairings that wait."""
    dealer, backlog, passed = _Dealer(tournament, now), Backlog(), 0
    for pairing in _pending(tournament):
        passed += not dealer.offer(pairing)
        backlog.ready = len(dealer.taken) >= _BATCH_SIZE
        if backlog.ready or (passed and dealer.all_busy()) or (passed >= _LOOK_AHEAD and not thorough):
            break
    dealer.save()
    backlog.waiting = passed > 0 and (bool(dealer.remote) or not dealer.workers_are_full)
    return backlog


def running_low(tournament_id: str) -> bool:
    """Whether half of the load that a tournament may put on the workers has ended."""
    live = Pairing.objects.filter(tournament=tournament_id, status=Pairing.Status.PLAYING, match__ended_at=None)
    return sum(live.values_list("load", flat=True)) <= WORKER_LOAD // 2


def plan_for(tournament: Tournament, table: Sequence[Entry | Opponent], seed: bytes | None) -> Plan:
    """An unrated match that is played as fast as it can be."""
    return Plan(
        tournament.rules,
        [each.player for each in table],
        tournament.rules.with_defaults(tournament.options),
        tournament.clock,
        unrated_reason=tournament.unrated_reason,
        house_delay=0,
        seed=seed.hex() if seed else None,
        tournament_id=tournament.pk,
        private=tournament.private,
        versions=[each.hosted_version for each in table],
        fuel=tournament.fuel,
    )


def slow_seeds(tournament: Tournament, entries: Sequence[Entry]) -> set[int]:
    slow = {name for name, bot in house_bots(tournament.game).items() if not bot.quick}
    return {entry.seed for entry in entries if entry.player.name in slow}


def _pending(tournament: Tournament) -> Iterator[Pairing]:
    pending = tournament.pairings.filter(status=Pairing.Status.PENDING).order_by("id")
    last, size = 0, WORKER_LOAD + 1
    while chunk := list(pending.filter(pk__gt=last)[:size]):
        yield from chunk
        last, size = chunk[-1].pk, 2 * size


class _Dealer:
    def __init__(self, tournament: Tournament, now: Uptime) -> None:
        self.tournament, self.now = tournament, now
        self.entries = selectors.entries(tournament, with_records=False)
        self.official = tournament.schedule is not None and tournament.schedule.official
        self.slow = slow_seeds(tournament, self.entries)
        self.room = self._lock_bots()
        self.remote = [entry for entry in self.entries if not entry.in_server]
        playing = tournament.pairings.filter(status=Pairing.Status.PLAYING)
        self.load: int = playing.aggregate(load=Sum("load", default=0))["load"]
        self.taken: list[Pairing] = []
        self.plans: list[Plan] = []
        self.rated_today: dict[tuple[int, int], int] = {}

    def _lock_bots(self) -> Counter[int]:
        """How many more matches each bot can take, by its id. House bots have no limit."""
        owned = [entry for entry in self.entries if not entry.player.is_house]
        locked = lock_players(id for entry in owned for id in (entry.player_id, entry.player.owner_id) if id)
        for entry in owned:
            entry.player = locked[entry.player_id]
            grace.end_if_seen(entry, self.now)
        return Counter(capacity.room_for_dealing([entry.player for entry in owned]))

    @property
    def workers_are_full(self) -> bool:
        return self.load >= WORKER_LOAD

    def all_busy(self) -> bool:
        """Whether no later pairing could be taken either."""
        if any(self._has_room(entry) or not self._here(entry) for entry in self.remote):
            return False
        return self.workers_are_full or sum(entry.in_server and self._has_room(entry) for entry in self.entries) < 2

    def _has_room(self, entry: Entry) -> bool:
        return self.room.get(entry.player_id, 1) > 0

    def offer(self, pairing: Pairing) -> bool:
        """Take a pairing, to deal or as a walkover. False if it must wait."""
        table = [self.entries[seed] for seed in pairing.seeds]
        here = [entry for entry in table if self._here(entry)]
        expected = [entry for entry in table if entry not in here and not entry.has_left]
        if self.tournament.format == Tournament.Format.KNOCKOUT and len(here) + len(expected) == 1:
            # Its opponent has withdrawn, so it goes through even if it is offline.
            here, expected = here + expected, []
        if len(here) + len(expected) > 1 and not all(map(self._has_room, here)):
            return False
        if any([grace.still_awaited(entry, self.now) for entry in expected]):  # noqa: C419 (each one's grace must begin)
            return False
        pairing.absent = [entry.seed for entry in table if entry not in here]
        if len(here) < 2:
            pairing.status = Pairing.Status.WALKOVER
            pairing.ranks = [1 if entry in here else None for entry in table]
        elif not self._seat(pairing, here):
            return False
        self.taken.append(pairing)
        return True

    @staticmethod
    def _here(entry: Entry) -> bool:
        return (entry.in_server or entry.player.online) and not entry.has_left

    def _seat(self, pairing: Pairing, here: list[Entry]) -> bool:
        seeds, players = [entry.seed for entry in here], [entry.player for entry in here]
        pairing.load = 0
        if all(entry.in_server for entry in here):
            if self.workers_are_full:
                return False
            pairing.load = 1 if self.slow.isdisjoint(seeds) else SEARCHER_LOAD
        self.load += pairing.load
        self.room.subtract(player.pk for player in players if player.pk in self.room)
        pairing.status, pairing.deals = Pairing.Status.PLAYING, pairing.deals + 1
        tournament = self.tournament
        reason = tournament.unrated_reason or unrated_reason_in_seats(players) or self._unrated_reason_in_quota(players)
        seed = deal_seed(tournament.seed, (pairing.leg - 1) // 2) if tournament.seed else None
        plan = plan_for(tournament, here, seed)
        delay = 0 if pairing.load else None
        self.plans.append(
            replace(plan, rated=not reason, unrated_reason=reason, house_delay=delay, staff_event=self.official)
        )
        return True

    def _unrated_reason_in_quota(self, players: list[Player]) -> str:
        """Counts the matches of this batch too, which the database does not hold yet."""
        if self.official or not settings.RATE_LIMITS:
            return ""
        owners = list(combinations(sorted(player.owner_id for player in players if player.owner_id), 2))
        for pair in owners:
            if pair not in self.rated_today:
                self.rated_today[pair] = matches.rated_today(*pair)
            if self.rated_today[pair] >= limits.RATED_MATCHES_PER_DAY:
                return f"Two of its owners have had their {limits.RATED_MATCHES_PER_DAY} rated matches for the day."
        for pair in owners:
            self.rated_today[pair] += 1
        return ""

    def save(self) -> None:
        dealt = [pairing for pairing in self.taken if pairing.status == Pairing.Status.PLAYING]
        if dealt:
            for pairing, match in zip(dealt, open_matches(self.plans, self.now), strict=True):
                pairing.match_id = match.pk
            self.tournament.dealt_at = timezone.now()
        _PAIRINGS.update(["status", "match_id", "deals", "load", "absent", "ranks"], self.taken)
        if walkovers := [pairing for pairing in self.taken if pairing.status == Pairing.Status.WALKOVER]:
            self.tournament.done += len(walkovers)
            records.add(self.tournament, walkovers)
