from django.db import models

from hosting.models import Version
from players.models import Player

from .tournament import Tournament


class Opponent(models.Model):
    """A bot that every entrant of a gauntlet plays, as it was frozen at the start."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="frozen_opponents")
    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    hosted_version = models.ForeignKey(Version, models.PROTECT, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.player.name
