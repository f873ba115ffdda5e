from django.db import models
from django.utils import timezone

from common import limits
from common.fields import ID_LENGTH, new_id
from players.models import Player
from tournaments import slots

from .terms import Terms


class Schedule(Terms):
    """A recurring tournament. Each time that its cron line names is a slot, and the tournament of a slot is a run."""

    kind = "schedule"
    takes_entries = True
    BULKY = ()

    id = models.CharField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    name = models.CharField(max_length=limits.TITLE_LENGTH)
    tournament_name = models.CharField(max_length=limits.TITLE_LENGTH)
    creator = models.ForeignKey(Player, models.PROTECT, null=True, blank=True, related_name="schedules")
    official = models.BooleanField(
        default=True, help_text="Made by staff: it belongs to the server, and no quota applies to it."
    )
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

    @property
    def when(self) -> str:
        return slots.describe(self.cron)


class StandingEntry(models.Model):
    """A bot that is entered in every run of a schedule."""

    withdrawn = False

    schedule = models.ForeignKey(Schedule, models.CASCADE, related_name="entries", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="standing_entries")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "standing entries"
        constraints = [models.UniqueConstraint(fields=["schedule", "player"], name="one_standing_entry_a_bot")]

    def __str__(self) -> str:
        return f"{self.player} in {self.schedule}"

    @property
    def name(self) -> str:
        return self.player.name

    @property
    def hosted(self) -> bool:
        return self.player.plays_hosted

    @property
    def version(self) -> str:
        return self.player.version
