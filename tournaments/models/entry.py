from django.db import models
from django.utils import timezone

from common.fields import JSONText
from players.models import Player
from tournaments.formats import Record

from .tournament import Tournament


class Entry(models.Model):
    """A bot in a tournament, and its results there."""

    TOTALS = ("wins", "draws", "losses", "parts", "byes", "absences", "walkover_wins")

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entries", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="entries")
    seed = models.PositiveSmallIntegerField(default=0, help_text="From 0, for the best rated. Set at the start.")
    version = models.CharField(max_length=40, blank=True, help_text="The version whose strength is being measured.")
    withdrawn = models.BooleanField(default=False)
    absent_since = models.BigIntegerField(null=True, blank=True, help_text="When its grace began, in clock time.")
    record = JSONText(default=dict, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    # Copied from `record`, so that the database can add up a season.
    wins = models.PositiveIntegerField(default=0)
    draws = models.PositiveIntegerField(default=0)
    losses = models.PositiveIntegerField(default=0)
    parts = models.PositiveBigIntegerField(default=0)
    byes = models.PositiveIntegerField(default=0)
    absences = models.PositiveIntegerField(default=0)
    walkover_wins = models.PositiveIntegerField(default=0)

    class Meta:
        verbose_name_plural = "entries"
        constraints = [models.UniqueConstraint(fields=["tournament", "player"], name="one_entry_a_bot")]

    def __str__(self) -> str:
        return f"{self.player} in {self.tournament}"

    @property
    def name(self) -> str:
        return self.player.name

    @property
    def has_left(self) -> bool:
        return self.withdrawn or not self.player.is_active

    def set_record(self, record: Record) -> None:
        self.record = record.dump()
        for name in self.TOTALS:
            setattr(self, name, getattr(record, name))
