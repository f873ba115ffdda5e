"""Turning a tournament's pending pairings into matches, as bots and workers have room, or else into walkovers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from django.conf import settings
from django.db.models import Sum
from django.utils import timezone

from cardhall.bots import house_bots
from common import limits, sql
from common.times import now_ms, to_datetime, to_ms
from common.uptime import Uptime
from games import selectors as matches
from games.services import capacity
from games.services.opening import Plan, lock_players, open_matches
from games.services.rating_rules import unrated_reason_in_seats
from games.webhooks import delivery
from players.models import Player
from tournaments import selectors
from tournaments.models import Entry, Pairing, Tournament

from .scorebook import Scorebook

GRACE_MS = 30_000
# The load that one tournament may put on the workers that play house bots, so that others get their turn.
# A match among quick bots weighs 1.
HOUSE_LOAD, SEARCHER_LOAD = 32, 11
_A_BATCH = 100
_LOOK_AHEAD = 200
_PAIRINGS = sql.Rows(Pairing)


@dataclass(slots=True)
class Backlog:
    waiting: bool = False
    """Some pairing waits for a bot to come online or to have room, of which no one will tell us."""
    ready: bool = False
    """The batch was full, and more could be dealt at once."""


def deal(tournament: Tournament, now: Uptime, *, thorough: bool) -> Backlog:
    """Deal one batch for a locked tournament. Unless `thorough`, look only a little past pairings that wait."""
    dealer, backlog, passed = _Dealer(tournament, now), Backlog(), 0
    for pairing in _pending(tournament):
        passed += not dealer.offer(pairing)
        backlog.ready = len(dealer.taken) >= _A_BATCH
        if backlog.ready or (passed and dealer.all_busy()) or (passed >= _LOOK_AHEAD and not thorough):
            break
    dealer.save()
    backlog.waiting = passed > 0 and bool(dealer.room)
    return backlog


def running_low(tournament_id: str) -> bool:
    """Whether half of the house matches that a tournament may have in play have ended."""
    live = Pairing.objects.filter(tournament=tournament_id, status=Pairing.Status.PLAYING, match__ended_at=None)
    return sum(live.values_list("load", flat=True)) <= HOUSE_LOAD // 2


def slow_seeds(tournament: Tournament, field: Sequence[Entry]) -> set[int]:
    slow = {name for name, bot in house_bots(tournament.game).items() if not bot.quick}
    return {entry.seed for entry in field if entry.player.name in slow}


def _pending(tournament: Tournament) -> Iterator[Pairing]:
    where, last = "WHERE tournament_id = %s AND status = 'pending' AND id > %s ORDER BY id LIMIT %s", 0
    size = HOUSE_LOAD + 1
    while chunk := _PAIRINGS.select(where, [tournament.pk, last, size]):
        yield from chunk
        last, size = chunk[-1].pk, 2 * size


class _Dealer:
    def __init__(self, tournament: Tournament, now: Uptime) -> None:
        self.tournament, self.now = tournament, now
        self.field = selectors.field(tournament, with_records=False)
        self.slow = slow_seeds(tournament, self.field)
        self.room = self._lock_bots()
        playing = tournament.pairings.filter(status=Pairing.Status.PLAYING)
        self.load: int = playing.aggregate(load=Sum("load", default=0))["load"]
        self.taken: list[Pairing] = []
        self.plans: list[Plan] = []
        self.rated_today: dict[tuple[int, int], int] = {}

    def _lock_bots(self) -> Counter[int]:
        """How many more matches each remote bot can take, by seed."""
        remote = [entry for entry in self.field if not entry.player.is_house]
        locked = lock_players(id for entry in remote for id in (entry.player_id, entry.player.owner_id) if id)
        free = capacity.room_for_dealing([locked[entry.player_id] for entry in remote])
        room: Counter[int] = Counter()
        for entry in remote:
            bot = entry.player = locked[entry.player_id]
            room[entry.seed] = free[bot.pk]
            if entry.absent_since is not None and self._seen_since(entry):
                self._set_absent(entry, None)
        return room

    def _seen_since(self, entry: Entry) -> bool:
        """Whether it has been online since its grace began, even between two of our looks."""
        until = entry.player.online_until
        began = (entry.absent_since or 0) + self.now.downtime
        return entry.player.online or (until is not None and to_ms(until) > max(began, self.now.alive_at - GRACE_MS))

    def _set_absent(self, entry: Entry, since: int | None) -> None:
        entry.absent_since = since
        Entry.objects.filter(pk=entry.pk).update(absent_since=since)

    def all_busy(self) -> bool:
        house_is_busy = self.load >= HOUSE_LOAD or len(self.field) - len(self.room) < 2
        if not self.room:
            return True  # house matches go in their order
        return house_is_busy and all(room <= 0 and self._here(self.field[seed]) for seed, room in self.room.items())

    def offer(self, pairing: Pairing) -> bool:
        """Take a pairing, to deal or as a walkover. False if it must wait."""
        table = [self.field[seed] for seed in pairing.seeds]
        here = [entry for entry in table if self._here(entry)]
        expected = [entry for entry in table if entry not in here and not _has_left(entry)]
        if len(here) + len(expected) > 1 and any(self.room.get(entry.seed, 1) <= 0 for entry in here):
            return False
        if any([self._in_grace(entry) for entry in expected]):  # noqa: C419 (each one's grace must begin)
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
        return entry.player.online and not _has_left(entry)

    def _in_grace(self, entry: Entry) -> bool:
        """Grace runs like a seat's clock: only while we are up to hear the bot."""
        if entry.absent_since is None:
            self._set_absent(entry, now_ms() - self.now.downtime)
            if entry.player.webhook_url:
                delivery.ping(entry.player_id)
            return True
        began = entry.absent_since + self.now.downtime
        if self.now.alive_at < began + GRACE_MS:
            return True
        # A webhook bot can't show that it is there until a worker calls it.
        return bool(entry.player.webhook_url) and delivery.owe_a_call(entry.player_id, to_datetime(began))

    def _seat(self, pairing: Pairing, here: list[Entry]) -> bool:
        seeds, players = [entry.seed for entry in here], [entry.player for entry in here]
        pairing.load = 0
        if all(player.is_house for player in players):
            if self.load >= HOUSE_LOAD:
                return False
            pairing.load = 1 if self.slow.isdisjoint(seeds) else SEARCHER_LOAD
        self.load += pairing.load
        self.room.subtract(seed for seed in seeds if seed in self.room)
        pairing.status, pairing.deals = Pairing.Status.PLAYING, pairing.deals + 1
        tournament = self.tournament
        reason = tournament.unrated_reason or unrated_reason_in_seats(players) or self._unrated_reason_in_quota(players)
        plan = Plan(
            tournament.rules,
            players,
            tournament.options,
            tournament.clock,
            rated=not reason,
            unrated_reason=reason,
            house_delay=0 if pairing.load else None,
            tournament=tournament.pk,
            staff_event=tournament.schedule_id is not None,
        )
        self.plans.append(plan)
        return True

    def _unrated_reason_in_quota(self, players: list[Player]) -> str:
        """Counts the matches of this batch too, which the database does not hold yet."""
        if self.tournament.schedule_id or not settings.RATE_LIMITS:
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
            Scorebook.enter(self.tournament, walkovers)


def _has_left(entry: Entry) -> bool:
    return entry.withdrawn or not entry.player.is_active
