from django.db import models
from django.db.models import Q

from players.models import Player

from .match import Match


class Seat(models.Model):
    """Finds a player's matches and results. It follows the match's seat state, and isn't written on a move."""

    COPIED = ("player_id", "version", "live", "challenged", "rank", "score", "cpu_ms")
    """The columns that follow the match."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="seats", db_index=False)
    number = models.PositiveSmallIntegerField()
    player = models.ForeignKey(Player, models.PROTECT, null=True, blank=True, related_name="seats", db_index=False)
    version = models.CharField(max_length=40, blank=True)
    live = models.BooleanField(help_text="The player sits here, hasn't left, and the match isn't over.")
    challenged = models.BooleanField(default=False, help_text="A bot that someone other than its owner put here.")
    rank = models.PositiveSmallIntegerField(null=True, blank=True)
    score = models.IntegerField(null=True, blank=True)
    cpu_ms = models.PositiveIntegerField(default=0, db_default=0, help_text="A hosted bot's, once the match is over.")
    created_at = models.DateTimeField(help_text="The match's, so that a player's newest matches are one index scan.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["match", "number"], name="one_seat_a_number")]
        indexes = [
            models.Index(fields=["player", "created_at", "match"], name="seat_by_player"),
            models.Index(fields=["player"], name="seat_live", condition=Q(live=True)),
            models.Index(fields=["created_at"], name="seat_used_cpu", condition=Q(cpu_ms__gt=0)),
        ]

    def __str__(self) -> str:
        return f"{self.match_id} seat {self.number}"
