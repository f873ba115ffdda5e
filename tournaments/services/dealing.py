"""Turns a tournament's pending pairings into matches, as bots and workers have room, or else into walkovers."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db.models import Sum
from django.utils import timezone

from cardhall.gauntlet import deal_seed
from common import limits, sql
from common.times import now_ms, to_datetime, to_ms
from common.uptime import Uptime
from games.services import capacity, webhook_schedule
from games.services.opening import Plan, lock_players, open_matches
from games.services.rating_rules import DailyQuota, unrated_reason_in_seats
from ratings.selectors import slow_house_bots
from tournaments.models import Entry, Opponent, Pairing, Tournament
from tournaments.selectors import lists

from . import records

# The load that one tournament may put on the workers, in matches among house and hosted bots. More is dealt when half
# has ended, so the workers never run dry and no long queue builds up ahead of others. Most matches weigh 1.
WORKER_LOAD, SEARCHER_LOAD = 32, 11
NEXT_SWEEP = timedelta(seconds=0.5)
# How long an offline bot is waited for before it loses by walkover. Grace runs only while the server is up.
GRACE_MS = 30_000
_BATCH_SIZE = 100
_LOOK_AHEAD = 200
# Updates 16 rows in 0.4 ms on SQLite and 0.8 on PostgreSQL, where bulk_update holds the lock for 19 and 30.
PAIRINGS = sql.Rows(Pairing)


def deal(tournament: Tournament, now: Uptime, *, thorough: bool) -> datetime | None:
    """Deal one batch for a locked tournament. It gives the time to look again, or None to wait for a result.

    Unless `thorough`, it looks only a little past pairings that wait.
    """
    dealer, passed, full = _Dealer(tournament, now), 0, False
    pending = tournament.pairings.filter(status=Pairing.Status.PENDING).order_by("id")
    for pairing in pending.iterator(chunk_size=_BATCH_SIZE):
        passed += not dealer.offer(pairing)
        full = len(dealer.taken) >= _BATCH_SIZE
        if full or (passed and dealer.all_busy()) or (passed >= _LOOK_AHEAD and not thorough):
            break
    dealer.save()
    if full or tournament.done == tournament.paired:
        return timezone.now()
    # Nothing signals that a bot has come online or has room, so the sweep must poll.
    return timezone.now() + NEXT_SWEEP if passed and (dealer.remote or not dealer.workers_are_full) else None


def running_low(tournament_id: str) -> bool:
    """Whether half of the load that was dealt has ended. Counting costs as much for one result as for a dozen."""
    dealt = Pairing.objects.filter(tournament=tournament_id, status=Pairing.Status.PLAYING)
    return sum(load if ended else -load for load, ended in dealt.values_list("load", "match__ended_at")) >= 0


class Batch:
    """Pairings of one tournament that are dealt or lost by walkover, and then saved together."""

    def __init__(self, tournament: Tournament, now: Uptime) -> None:
        self.tournament, self.now, self.slow = tournament, now, slow_house_bots(tournament.game)
        self.official = tournament.schedule is not None and tournament.schedule.official
        self.playing = tournament.pairings.filter(status=Pairing.Status.PLAYING)
        self.load: int = self.playing.aggregate(load=Sum("load", default=0))["load"]
        self.taken: list[Pairing] = []
        self.plans: list[Plan] = []

    def add(self, pairing: Pairing, table: Sequence[Entry | Opponent], seed: bytes | None, unrated_reason: str) -> None:
        """A match among the server's own bots is played as fast as it can be."""
        tournament, players = self.tournament, [each.player for each in table]
        pairing.status, pairing.deals, pairing.load = Pairing.Status.PLAYING, pairing.deals + 1, 0
        if all(each.in_server for each in table):
            pairing.load = SEARCHER_LOAD if any(player.name in self.slow for player in players) else 1
        self.load += pairing.load
        plan = Plan(
            tournament.rules,
            players,
            tournament.rules.with_defaults(tournament.options),
            tournament.clock,
            rated=not unrated_reason,
            unrated_reason=unrated_reason,
            house_delay=0 if pairing.load else None,
            seed=seed.hex() if seed else None,
            tournament_id=tournament.pk,
            staff_event=self.official,
            private=tournament.private,
            versions=[each.hosted_version for each in table],
            fuel=tournament.fuel,
        )
        pairing.match_id = plan.match.pk
        self.taken.append(pairing)
        self.plans.append(plan)

    def add_walkover(self, pairing: Pairing) -> None:
        pairing.status = Pairing.Status.WALKOVER
        pairing.ranks = [None if seed in pairing.absent else 1 for seed in pairing.seeds]
        self.taken.append(pairing)

    def save(self) -> None:
        if self.plans:
            open_matches(self.plans, self.now)
            self.tournament.dealt_at = timezone.now()
        stored = [pairing for pairing in self.taken if pairing.pk]
        PAIRINGS.update(["status", "match_id", "deals", "load", "absent", "ranks"], stored)
        Pairing.objects.bulk_create((pairing for pairing in self.taken if not pairing.pk), batch_size=1000)
        if walkovers := [pairing for pairing in self.taken if pairing.status == Pairing.Status.WALKOVER]:
            self.tournament.done += len(walkovers)
            records.add(self.tournament, walkovers)


class _Dealer(Batch):
    def __init__(self, tournament: Tournament, now: Uptime) -> None:
        super().__init__(tournament, now)
        self.entries = lists.entries(tournament, with_records=False)
        self.room = self._lock_bots()
        self.remote = [entry for entry in self.entries if not entry.in_server]
        self.quota = DailyQuota()

    def _lock_bots(self) -> Counter[int]:
        """How many more matches each bot can take, by its id. House bots have no limit."""
        owned = [entry for entry in self.entries if not entry.player.is_house]
        locked = lock_players(id for entry in owned for id in (entry.player_id, entry.player.owner_id) if id)
        for entry in owned:
            entry.player = locked[entry.player_id]
            _end_grace_if_seen(entry, self.now)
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
        if any([_still_awaited(entry, self.now) for entry in expected]):  # noqa: C419 (each one's grace must begin)
            return False
        pairing.absent = [entry.seed for entry in table if entry not in here]
        if len(here) < 2:
            self.add_walkover(pairing)
        elif self.workers_are_full and all(entry.in_server for entry in here):
            return False
        else:
            self._seat(pairing, here)
        return True

    @staticmethod
    def _here(entry: Entry) -> bool:
        return (entry.in_server or entry.player.online) and not entry.has_left

    def _seat(self, pairing: Pairing, here: list[Entry]) -> None:
        tournament, players = self.tournament, [entry.player for entry in here]
        self.room.subtract(player.pk for player in players if player.pk in self.room)
        reason = tournament.unrated_reason or unrated_reason_in_seats(players)
        if not (reason or self.official or self.quota.take(players)):
            reason = f"Two of its owners have had their {limits.RATED_MATCHES_PER_DAY} rated matches for the day."
        seed = deal_seed(tournament.seed, (pairing.leg - 1) // 2) if tournament.seed else None
        self.add(pairing, here, seed, reason)


def _end_grace_if_seen(entry: Entry, now: Uptime) -> None:
    """A bot that has been online since its grace began, even between two sweeps, gets a new one next time."""
    if entry.absent_since is None:
        return
    until, began = entry.player.online_until, entry.absent_since + now.downtime
    if entry.player.online or (until is not None and to_ms(until) > max(began, now.alive_at - GRACE_MS)):
        _set_absent_since(entry, None)


def _still_awaited(entry: Entry, now: Uptime) -> bool:
    """Whether an offline bot is within its grace. The first call begins it."""
    if entry.absent_since is None:
        _set_absent_since(entry, now_ms() - now.downtime)
        if entry.player.webhook_url:
            webhook_schedule.ping(entry.player_id)
        return True
    began = entry.absent_since + now.downtime
    if now.alive_at < began + GRACE_MS:
        return True
    # A webhook bot can't show that it is there until a worker calls it.
    return bool(entry.player.webhook_url) and webhook_schedule.schedule_call_since(entry.player_id, to_datetime(began))


def _set_absent_since(entry: Entry, since: int | None) -> None:
    entry.absent_since = since
    Entry.objects.filter(pk=entry.pk).update(absent_since=since)
