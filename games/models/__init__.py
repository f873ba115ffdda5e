import hashlib
from typing import ClassVar

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.functional import cached_property

from cardhall.referee import Referee
from cardhall.rules import Game, get_game
from common.fields import ID_LENGTH, JSONText, new_id
from players.models import Player

from .models.seat_state import Clock, SeatStatesField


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
    queued = models.BooleanField(default=False, help_text="Opened by the queue, which fills its open seat.")
    tournament = models.CharField(max_length=ID_LENGTH, blank=True)
    staff_event = models.BooleanField(default=False, help_text="Outside the daily quota of rated matches.")

    status = models.CharField(max_length=8, choices=Status, default=Status.WAITING)
    seat_states = SeatStatesField()
    state = JSONText(null=True, blank=True)
    seq = models.PositiveIntegerField(default=0)
    moves = models.PositiveIntegerField(default=0)
    revision = models.PositiveIntegerField(default=0, help_text="Counts every change, with or without a log entry.")
    movable = models.PositiveSmallIntegerField(default=0, help_text="A bit for each remote seat with a legal action.")
    handed_at = models.BigIntegerField(default=0, help_text="When a worker was asked to move in this position, in ms.")
    result = JSONText(null=True, blank=True)
    void_reason = models.CharField(max_length=10, choices=VoidReason, blank=True)
    counted = models.BooleanField(default=False, help_text="Its end has been taken up by ratings and tournaments.")
    packed = models.BooleanField(default=False)

    due_at = models.DateTimeField(null=True, blank=True, help_text="When the server next looks at it unasked.")
    created_at = models.DateTimeField(default=timezone.now)
    changed_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)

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
        """None until the cards are dealt."""
        return None if self.state is None else Referee.load(self.rules, self.state)

    @cached_property
    def clock(self) -> Clock | None:
        if self.move_seconds is None or self.bank_seconds is None:
            return None
        return Clock(self.move_seconds, self.bank_seconds)

    @property
    def seed_hash(self) -> str:
        return hashlib.sha256(bytes.fromhex(self.seed)).hexdigest()

    @property
    def active(self) -> bool:
        return self.status == "active"

    @property
    def over(self) -> bool:
        return self.ended_at is not None

    @property
    def unattended(self) -> bool:
        """House bots play it out among themselves, as fast as they can."""
        return not self.house_delay and all(seat_state.house for seat_state in self.seat_states)

    def seat_of(self, player: Player | None) -> int | None:
        if player is not None:
            for seat, seat_state in enumerate(self.seat_states):
                if seat_state.player_id == player.id and seat_state.seated:
                    return seat
        return None


LIVE = (Match.Status.WAITING, Match.Status.ACTIVE)


class SeatManager(models.Manager["Seat"]):
    def of_player(self, player_id: int) -> models.QuerySet["Seat"]:
        """One seat for each of a player's matches, though a house bot may hold several."""
        earlier = self.filter(match=OuterRef("match"), player=player_id, number__lt=OuterRef("number"))
        return self.filter(~Exists(earlier), player=player_id)


class Seat(models.Model):
    """Finds a player's matches and results. It follows the match's chair, and isn't written on a move."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="seats", db_index=False)
    number = models.PositiveSmallIntegerField()
    player = models.ForeignKey(Player, models.PROTECT, null=True, blank=True, related_name="seats", db_index=False)
    version = models.CharField(max_length=40, blank=True)
    live = models.BooleanField(help_text="The player sits here, hasn't left, and the match isn't over.")
    rank = models.PositiveSmallIntegerField(null=True, blank=True)
    score = models.IntegerField(null=True, blank=True)
    created_at = models.DateTimeField(help_text="The match's, so that a player's newest matches are one index scan.")

    objects: ClassVar[SeatManager] = SeatManager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["match", "number"], name="one_seat_a_number")]
        indexes = [
            models.Index(fields=["player", "created_at", "match"], name="seat_by_player"),
            models.Index(fields=["player"], name="seat_live", condition=Q(live=True)),
        ]

    def __str__(self) -> str:
        return f"{self.match_id} seat {self.number}"


class LogRow(models.Model):
    """One entry of a turn log, secrets included. Read logs through `games.storage.logs`."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="+", db_index=False)
    seq = models.PositiveIntegerField()
    kind = models.CharField(max_length=8)
    seat = models.PositiveSmallIntegerField(null=True)
    turn = models.PositiveIntegerField(null=True)
    action = models.CharField(max_length=64, null=True)  # noqa: DJ001 (the log says null)
    shown_action = models.CharField(max_length=64, null=True)  # noqa: DJ001
    by = models.CharField(max_length=8)
    at = models.DateTimeField()
    events = JSONText()

    class Meta:
        verbose_name, verbose_name_plural = "log entry", "log entries"
        constraints = [
            models.UniqueConstraint(fields=["match", "seq"], name="one_entry_a_seq"),
            models.UniqueConstraint(fields=["match", "seat", "turn"], name="one_move_a_turn"),
        ]

    def __str__(self) -> str:
        return f"{self.match_id} #{self.seq}"


class LogPack(models.Model):
    """A run of entries that no one is waiting on, as zlib-compressed JSON."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="+", db_index=False)
    first_seq = models.PositiveIntegerField()
    last_seq = models.PositiveIntegerField()
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["match", "last_seq"], name="one_pack_a_run")]

    def __str__(self) -> str:
        return f"{self.match_id} #{self.first_seq}–{self.last_seq}"


class Incident(models.Model):
    """Something that went wrong for a bot, kept for its owner. It may tell the bot's cards."""

    class Kind(models.TextChoices):
        TIMEOUT = "timeout"
        FORFEIT = "forfeit"
        ILLEGAL_ACTION = "illegal_action"
        WEBHOOK = "webhook"

    player = models.ForeignKey(Player, models.CASCADE, related_name="incidents", db_index=False)
    match = models.ForeignKey(Match, models.CASCADE, null=True, blank=True, related_name="+", db_index=False)
    kind = models.CharField(max_length=16, choices=Kind)
    detail = models.TextField(help_text="Holds nothing that a spectator may not know.")
    secret_detail = models.TextField(blank=True, help_text="Added for the bot itself, and once the match is over.")
    at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        indexes = [models.Index(fields=["player", "id"], name="incident_by_player")]

    def __str__(self) -> str:
        return f"{self.kind}: {self.detail}"

    def told(self, *, to_the_bot: bool = False) -> str:
        """An owner is a spectator, so while the match runs it isn't told what would show the bot's cards."""
        open_to_all = self.match is None or self.match.over
        return f"{self.detail} {self.secret_detail}".strip() if to_the_bot or open_to_all else self.detail


class Webhook(models.Model):
    """The state of the calls to one bot. One call is under way at a time."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="webhook")
    seen = JSONText(default=dict)
    results = JSONText(default=list, help_text="Of the moves in its last answer, to be told in the next call.")
    due_at = models.DateTimeField(default=timezone.now, db_index=True, help_text="The next retry or ping.")
    busy_until = models.DateTimeField(null=True, blank=True)
    again = models.BooleanField(default=False, help_text="News came during the call that is under way.")
    failures = models.PositiveIntegerField(default=0, help_text="In a row.")
    last_called_at = models.DateTimeField(null=True, blank=True)
    last_error = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"webhook of {self.player}"
