from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from django.db import models
from django.db.models import Q
from django.utils.timezone import now

from cardhall.gauntlet import Gauntlet
from common import limits
from common.fields import ID_LENGTH, JSONText, new_id
from players.models import Player
from ratings.models import STALE, Fitted
from tournaments import formats

from .schedule import Schedule
from .terms import Terms


class Tournament(Terms, Fitted):
    """Lock its row before changing it, its entries or its pairings."""

    class Status(models.TextChoices):
        OPEN = "open"
        RUNNING = "running"
        FINISHED = "finished"
        CANCELLED = "cancelled"

    kind = "tournament"
    TIMES = ("entries_close_at", "starts_at", "ends_at")
    LIVE = (Status.OPEN, Status.RUNNING)
    BULKY = ("strengths", "trace")

    id = models.CharField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    name = models.CharField(max_length=limits.TITLE_LENGTH)
    creator = models.ForeignKey(Player, models.PROTECT, null=True, blank=True, related_name="tournaments")
    schedule = models.ForeignKey(
        Schedule, models.SET_NULL, null=True, blank=True, related_name="tournaments", db_index=False
    )
    slot = models.DateTimeField(null=True, blank=True, help_text="The scheduled time of this run.")
    entries_close_at = models.DateTimeField(null=True, blank=True)
    starts_at = models.DateTimeField(null=True, blank=True)
    ends_at = models.DateTimeField(null=True, blank=True)
    timezone = models.CharField(max_length=64, default="UTC", help_text="In which its pages show times.")
    qualify_from = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="finals", help_text="Where its entrants come from."
    )
    qualify_top = models.PositiveSmallIntegerField(null=True, blank=True)
    seed = models.CharField(max_length=64, blank=True, help_text="Fixes the deals of a gauntlet, or a duel of pairs.")

    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    note = models.CharField(max_length=200, blank=True, help_text="Why it ended early or undecided, if it did.")
    left_out = JSONText(default=dict, blank=True, help_text="Why each bot that could not start could not, by name.")
    entrant_count = models.PositiveSmallIntegerField(default=0)
    stage = models.PositiveIntegerField(default=0, help_text="How many times its format has paired matches.")
    round = models.PositiveIntegerField(default=0, help_text="The last round that has been paired.")
    paired = models.PositiveIntegerField(default=0, help_text="Matches paired so far.")
    done = models.PositiveIntegerField(default=0, help_text="Those of them that are settled.")
    strengths = JSONText(default=dict, blank=True, help_text="[value, low, high] by seed.")
    trace = JSONText(default=list, blank=True, help_text="A duel's [matches, points, opponent's points, *pairs].")

    due_at = models.DateTimeField(null=True, blank=True, help_text="When the sweep next advances it.")
    dealt_at = models.DateTimeField(
        default=now, help_text="When tournaments compete for a bot, the one dealt longest ago goes first."
    )
    created_at = models.DateTimeField(default=now)
    started_at = models.DateTimeField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["schedule", "slot"], name="one_tournament_a_slot")]
        indexes = [
            models.Index(fields=["created_at", "id"], name="tournament_newest"),
            models.Index(fields=["status", "created_at"], name="tournament_by_status"),
            models.Index(fields=["due_at"], name="tournament_due", condition=Q(due_at__isnull=False)),
            models.Index(fields=["fit_after"], name="tournament_stale", condition=STALE),
            models.Index(fields=["id"], name="tournament_private", condition=Q(private=True)),
            models.Index(fields=["status"], name="tournament_gauntlets", condition=Q(format="gauntlet")),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def setup(self) -> formats.Format:
        return replace(self.setup_for(self.entrant_count), paired=self.format == self.Format.DUEL and bool(self.seed))

    @property
    def gauntlet(self) -> Gauntlet:
        return Gauntlet(self.seed, len(self.opponents), self.matches_per_pairing, self.table_size)

    @property
    def open(self) -> bool:
        return self.status == self.Status.OPEN

    @property
    def running(self) -> bool:
        return self.status == self.Status.RUNNING

    @property
    def over(self) -> bool:
        return self.ended_at is not None

    @property
    def deadline(self) -> datetime | None:
        """When entries close and code is frozen, for all but a student with an extension."""
        return min(filter(None, (self.entries_close_at, self.starts_at, self.started_at)), default=None)

    @property
    def past_deadline(self) -> bool:
        return self.deadline is not None and self.deadline <= now()

    def time_in_words(self, moment: datetime) -> str:
        local = moment.astimezone(ZoneInfo(self.timezone))
        return f"{local:%a} {local.day} {local:%b %Y, %H:%M} {self.timezone}"

    @property
    def frozen(self) -> bool:
        return self.started_at is not None or (self.open and self.past_deadline)

    @property
    def takes_entries(self) -> bool:
        return self.open and not self.past_deadline and self.qualify_from_id is None

    @property
    def admits_late_entries(self) -> bool:
        """Those of students with extensions."""
        return self.open or (self.running and self.is_gauntlet)

    @property
    def total(self) -> int:
        """Its matches. Until it is over this is a forecast, since a series or a duel can be decided early."""
        return self.paired if self.over else max(self.paired, self.setup.most_matches())
