from datetime import timedelta

from django.db import models
from django.utils import timezone

from games.models import Match
from players.models import Player

QUOTA_PERIOD = timedelta(days=1)


class LadderMatch(models.Model):
    """A match that the ladder dealt. It is kept for a day, for the daily quotas and to predict what matches cost."""

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="+")
    game = models.CharField(max_length=32)
    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False, help_text="Being placed.")
    opponent = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    seconds = models.FloatField(help_text="The CPU time charged for it: an estimate, until it is counted.")
    revision = models.PositiveIntegerField(null=True, blank=True, help_text="The ladder's, once it is counted.")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        verbose_name_plural = "ladder matches"
        indexes = [models.Index(fields=["game", "revision"], name="ladder_match_by_revision")]

    def __str__(self) -> str:
        return self.match_id


class LadderBudget(models.Model):
    """The CPU time that ladder matches may still take, for all games. There is one row; dealing holds its lock."""

    name = models.CharField(primary_key=True, max_length=16, default="all games")
    seconds = models.FloatField(default=0, help_text="It grows at the operator's share. Below 0, nothing is dealt.")
    topped_up_at = models.DateTimeField(default=timezone.now)
    quiet_until = models.DateTimeField(default=timezone.now, help_text="Set when there was no one to place.")

    def __str__(self) -> str:
        return "The ladder's CPU budget"
