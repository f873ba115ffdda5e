from typing import Any

from django.db import models
from django.db.models import Q
from django.utils import timezone

from cardhall.rules import Game, get_game
from cardhall.stats import Sprt
from common import limits
from common.fields import ID_LENGTH, JSONText, new_id
from games.models import Clock, Match
from players.models import Player
from ratings.models.fitted import STALE, Fitted
from tournaments import formats


class Terms(models.Model):
    """What is played and how: a tournament's own terms, or those that a schedule gives each of its tournaments."""

    class Format(models.TextChoices):
        ROUND_ROBIN = "round_robin"
        SWISS = "swiss"
        KNOCKOUT = "knockout"
        DUEL = "duel"

    game = models.CharField(max_length=32)
    format = models.CharField(max_length=16, choices=Format)
    table_size = models.PositiveSmallIntegerField(default=2)
    matches_per_pairing = models.PositiveIntegerField()
    rounds = models.PositiveSmallIntegerField(null=True, blank=True)
    sprt = JSONText(null=True, blank=True)
    options = JSONText()
    move_seconds = models.FloatField()
    bank_seconds = models.FloatField()
    rated = models.BooleanField()
    unrated_reason = models.CharField(max_length=200, blank=True)
    max_entrants = models.PositiveSmallIntegerField(null=True, blank=True)
    entry_code = models.CharField(max_length=limits.ENTRY_CODE_LENGTH, blank=True)

    class Meta:
        abstract = True

    @property
    def rules(self) -> type[Game]:
        return get_game(self.game)

    @property
    def clock(self) -> Clock:
        return Clock(self.move_seconds, self.bank_seconds)

    @property
    def system(self) -> formats.Format:
        return formats.FORMATS[self.format]

    def plan_for(self, entrants: int) -> formats.Plan:
        return formats.Plan(entrants, self.table_size, self.matches_per_pairing, self.rounds, Sprt(**self.sprt or {}))

    def terms(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in Terms._meta.fields}


class Schedule(Terms):
    id = models.CharField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    name = models.CharField(max_length=limits.TITLE_LENGTH)
    tournament_name = models.CharField(max_length=limits.TITLE_LENGTH)
    creator = models.ForeignKey(Player, models.PROTECT, null=True, blank=True, related_name="+", db_index=False)
    created_at = models.DateTimeField(default=timezone.now)
    cron = models.CharField(max_length=200)
    timezone = models.CharField(max_length=64, default="UTC")
    duration_minutes = models.PositiveIntegerField(null=True, blank=True, help_text="Gives each run an end time.")
    next_at = models.DateTimeField(null=True, blank=True, db_index=True, help_text="Empty while it is paused.")
    note = models.CharField(max_length=200, blank=True, help_text="Why its last slot was skipped, if it was.")

    def __str__(self) -> str:
        return self.name

    @property
    def paused(self) -> bool:
        return self.next_at is None


class StandingEntry(models.Model):
    """A bot that is entered in every tournament of a schedule."""

    schedule = models.ForeignKey(Schedule, models.CASCADE, related_name="entries", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="standing_entries")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "standing entries"
        constraints = [models.UniqueConstraint(fields=["schedule", "player"], name="one_standing_entry_a_bot")]

    def __str__(self) -> str:
        return f"{self.player} in {self.schedule}"


class Tournament(Terms, Fitted):
    """Its row's lock guards its entries and pairings too."""

    class Status(models.TextChoices):
        OPEN = "open"
        RUNNING = "running"
        FINISHED = "finished"
        CANCELLED = "cancelled"

    LIVE = (Status.OPEN, Status.RUNNING)
    BULKY = ("strengths", "trace")

    id = models.CharField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    name = models.CharField(max_length=limits.TITLE_LENGTH)
    creator = models.ForeignKey(Player, models.PROTECT, null=True, blank=True, related_name="tournaments")
    schedule = models.ForeignKey(
        Schedule, models.SET_NULL, null=True, blank=True, related_name="tournaments", db_index=False
    )
    slot = models.DateTimeField(null=True, blank=True, help_text="The time of the schedule that it stands for.")
    starts_at = models.DateTimeField(null=True, blank=True)
    ends_at = models.DateTimeField(null=True, blank=True)

    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    note = models.CharField(max_length=200, blank=True, help_text="Why it ended early, if it did.")
    entrant_count = models.PositiveSmallIntegerField(default=0)
    wave = models.PositiveIntegerField(default=0)
    round = models.PositiveIntegerField(default=0, help_text="The last round that has been paired.")
    paired = models.PositiveIntegerField(default=0, help_text="Matches paired so far.")
    done = models.PositiveIntegerField(default=0, help_text="Those of them that are settled.")
    strengths = JSONText(default=dict, blank=True, help_text="[value, low, high] by seed.")
    trace = JSONText(default=list, blank=True, help_text="A duel's [matches, points, opponent's points] by wave.")

    due_at = models.DateTimeField(null=True, blank=True, help_text="When the server must next look at it unasked.")
    dealt_at = models.DateTimeField(default=timezone.now, help_text="Who has waited longest gets a bot's free place.")
    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["schedule", "slot"], name="one_tournament_a_slot")]
        indexes = [
            models.Index(fields=["created_at", "id"], name="tournament_newest"),
            models.Index(fields=["status", "created_at"], name="tournament_by_status"),
            models.Index(fields=["due_at"], name="tournament_due", condition=Q(due_at__isnull=False)),
            models.Index(fields=["fit_after"], name="tournament_stale", condition=STALE),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def plan(self) -> formats.Plan:
        return self.plan_for(self.entrant_count)

    @property
    def running(self) -> bool:
        return self.status == self.Status.RUNNING

    @property
    def over(self) -> bool:
        return self.ended_at is not None

    @property
    def total(self) -> int:
        """Its matches. Until it is over this is a forecast, since a series or a duel can be decided early."""
        return self.paired if self.over else max(self.paired, self.system.most_matches(self.plan))


class Entry(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entries", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="entries")
    seed = models.PositiveSmallIntegerField(default=0, help_text="From 0, for the best rated. Set at the start.")
    version = models.CharField(max_length=40, blank=True, help_text="The version whose strength is being measured.")
    withdrawn = models.BooleanField(default=False)
    absent_since = models.BigIntegerField(null=True, blank=True, help_text="When its grace began, in clock time.")
    record = JSONText(default=dict, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "entries"
        constraints = [models.UniqueConstraint(fields=["tournament", "player"], name="one_entry_a_bot")]

    def __str__(self) -> str:
        return f"{self.player} in {self.tournament}"


class Pairing(models.Model):
    """One match that a format has called for. It is settled once, however many deals that takes."""

    class Status(models.TextChoices):
        PENDING = "pending"
        PLAYING = "playing"
        PLAYED = "played"
        WALKOVER = "walkover"
        VOID = "void"
        BYE = "bye"

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="pairings", db_index=False)
    wave = models.PositiveIntegerField()
    round = models.PositiveIntegerField()
    table = models.PositiveIntegerField()
    leg = models.PositiveIntegerField()
    seeds = JSONText(help_text="The entrants, in seat order.")

    status = models.CharField(max_length=8, choices=Status, default=Status.PENDING)
    match = models.OneToOneField(Match, models.PROTECT, null=True, blank=True, related_name="pairing")
    deals = models.PositiveSmallIntegerField(default=0)
    load = models.PositiveSmallIntegerField(default=0, help_text="What it asks of the workers that play house bots.")
    absent = JSONText(default=list, blank=True, help_text="The seeds that lost it by walkover.")
    ranks = JSONText(null=True, blank=True, help_text="One for each of `seeds`, and null for the absent.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tournament", "round", "table", "leg"], name="one_pairing_a_leg")
        ]
        indexes = [models.Index(fields=["tournament", "status", "id"], name="pairing_by_status")]

    def __str__(self) -> str:
        return f"{self.tournament_id} round {self.round}, table {self.table}, leg {self.leg}"
