import hashlib
from collections.abc import Sequence

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.functional import cached_property

from cardhall.log import Entry
from cardhall.referee import Referee
from cardhall.rules import GAMES, Game, get_game
from common.fields import ID_LENGTH, JSONText, new_id
from players.models import Player

from .clock import Clock
from .seat_state import SeatStatesField


class Match(models.Model):
    """The seed, options, rules version and turn log define a match. `state` is a cache that replay can rebuild."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        ACTIVE = "active"
        FINISHED = "finished"
        VOID = "void"

    class VoidReason(models.TextChoices):
        CANCELLED = "cancelled"
        DECLINED = "declined"
        EXPIRED = "expired"
        FAULT = "fault"
        STAFF = "staff"

    id = models.CharField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    game = models.CharField(max_length=32)
    rules_version = models.PositiveSmallIntegerField()
    options = JSONText()
    seed = models.CharField(max_length=64)
    seed_given = models.BooleanField(default=False)
    move_seconds = models.FloatField(null=True, blank=True)
    bank_seconds = models.FloatField(null=True, blank=True)
    house_delay = models.FloatField(default=0)
    rated = models.BooleanField(default=False)
    unrated_reason = models.CharField(max_length=200, blank=True)
    creator = models.ForeignKey(Player, models.PROTECT, null=True, blank=True, related_name="+", db_index=False)
    invite_token = models.CharField(max_length=32, blank=True)
    private = models.BooleanField(default=False, help_text="Unlisted, and hidden from all who have no part in it.")
    metadata = JSONText(null=True, blank=True, help_text="The creator's own, shown to it alone.")
    queued = models.BooleanField(default=False, help_text="Opened by the queue, which fills its open seat.")
    # The key is on this side because the answer to every move names the tournament, and a move reads only this row.
    tournament = models.ForeignKey(
        "tournaments.Tournament", models.PROTECT, null=True, blank=True, related_name="matches", db_index=False
    )
    low_priority = models.BooleanField(default=False, help_text="Hosted workers play it only when nothing else waits.")
    staff_event = models.BooleanField(default=False, help_text="Outside the daily quota of rated matches.")

    status = models.CharField(max_length=8, choices=Status, default=Status.WAITING)
    seat_states = SeatStatesField()
    state = JSONText(null=True, blank=True)
    seq = models.PositiveIntegerField(default=0)
    moves = models.PositiveIntegerField(default=0)
    revision = models.PositiveIntegerField(default=0, help_text="Counts every change, with or without a log entry.")
    movable = models.PositiveSmallIntegerField(default=0, help_text="A bit for each remote seat with a legal action.")
    task_queued_at = models.BigIntegerField(default=0, help_text="When a worker was asked to move here, in ms.")
    worker = models.CharField(max_length=40, blank=True, help_text="The queue of the worker that runs its hosted bots.")
    worker_tries = models.PositiveSmallIntegerField(
        default=0, help_text="Workers that took it up since they last moved."
    )
    worker_ms = models.PositiveIntegerField(default=0, help_text="The CPU time that workers have spent playing it.")
    result = JSONText(null=True, blank=True)
    void_reason = models.CharField(max_length=10, choices=VoidReason, blank=True)
    counted = models.BooleanField(default=False, help_text="Its end has been taken up by ratings and tournaments.")
    packed = models.BooleanField(default=False)

    due_at = models.DateTimeField(null=True, blank=True, help_text="When the server next looks at it unasked.")
    created_at = models.DateTimeField(default=timezone.now)
    changed_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)

    log_end: Sequence[Entry] = ()  # some of the latest entries, if `games.storage.recent` has kept the match

    class Meta:
        verbose_name_plural = "matches"
        indexes = [
            models.Index(fields=["created_at", "id"], name="match_newest"),
            models.Index(fields=["status", "created_at"], name="match_by_status"),
            models.Index(fields=["tournament", "created_at"], name="match_by_tournament"),
            models.Index(fields=["changed_at"], name="match_changed"),
            models.Index(fields=["due_at"], name="match_due", condition=Q(due_at__isnull=False)),
            models.Index(
                fields=["ended_at"], name="match_uncounted", condition=Q(counted=False, ended_at__isnull=False)
            ),
            models.Index(fields=["ended_at"], name="match_unpacked", condition=Q(packed=False, ended_at__isnull=False)),
        ]

    def __str__(self) -> str:
        return self.id

    @cached_property
    def rules(self) -> type[Game]:
        return get_game(self.game)

    @cached_property
    def referee(self) -> Referee | None:
        """None until the cards are dealt, and if the game is no longer installed."""
        return Referee.load(self.rules, self.state) if self.state is not None and self.installed else None

    @cached_property
    def installed(self) -> bool:
        return self.game in GAMES

    @cached_property
    def clock(self) -> Clock | None:
        if self.move_seconds is None or self.bank_seconds is None:
            return None
        return Clock(self.move_seconds, self.bank_seconds)

    @cached_property
    def seed_hash(self) -> str:
        return hashlib.sha256(bytes.fromhex(self.seed)).hexdigest()

    @property
    def active(self) -> bool:
        return self.status == "active"

    @property
    def over(self) -> bool:
        return self.ended_at is not None

    @property
    def shares_deal(self) -> bool:
        """Whether its tournament deals the same cards in other matches too."""
        return self.seed_given and self.tournament_id is not None

    @property
    def unattended(self) -> bool:
        """The server's own bots play it out among themselves, as fast as they can."""
        return not self.house_delay and all(state.in_server for state in self.seat_states)

    @cached_property
    def legal(self) -> dict[int, list[str]]:
        """The actions of each remote seat that has any, as of the last save."""
        if not (self.active and (referee := self.referee)):
            return {}
        states = enumerate(self.seat_states)
        return {seat: actions for seat, state in states if state.remote and (actions := referee.legal(seat))}

    def find_movable(self) -> int:
        """What `movable` should be."""
        return sum([1 << seat for seat in self.legal])

    def seat_of(self, player: Player | None) -> int | None:
        if player is not None:
            for seat, seat_state in enumerate(self.seat_states):
                if seat_state.player_id == player.id and seat_state.seated:
                    return seat
        return None


LIVE = (Match.Status.WAITING, Match.Status.ACTIVE)


class Rematch(models.Model):
    """Links a match that is over to the one that its players opened with "Play again"."""

    past = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="+")
    match = models.ForeignKey(Match, models.CASCADE, related_name="+")

    class Meta:
        verbose_name_plural = "rematches"

    def __str__(self) -> str:
        return f"{self.past_id} again as {self.match_id}"
