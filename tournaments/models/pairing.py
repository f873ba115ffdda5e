from django.db import models

from common.fields import JSONText
from games.models import Match

from .tournament import Tournament


class Pairing(models.Model):
    """One match that a format has asked for. It counts once, even if it is voided and dealt again."""

    class Status(models.TextChoices):
        PENDING = "pending"
        PLAYING = "playing"
        PLAYED = "played"
        WALKOVER = "walkover"
        VOID = "void"
        BYE = "bye"

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="pairings", db_index=False)
    stage = models.PositiveIntegerField()
    round = models.PositiveIntegerField()
    table = models.PositiveIntegerField()
    leg = models.PositiveIntegerField()
    seeds = JSONText(help_text="The entrants, in seat order.")

    status = models.CharField(max_length=8, choices=Status, default=Status.PENDING)
    match = models.OneToOneField(Match, models.PROTECT, null=True, blank=True, related_name="pairing")
    deals = models.PositiveSmallIntegerField(default=0)
    load = models.PositiveSmallIntegerField(default=0, help_text="Its weight on the workers, if they play every seat.")
    absent = JSONText(default=list, blank=True, help_text="The seeds that lost it by walkover.")
    ranks = JSONText(null=True, blank=True, help_text="One for each of `seeds`, and null for the absent.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tournament", "round", "table", "leg"], name="one_pairing_a_leg")
        ]
        indexes = [models.Index(fields=["tournament", "status", "id"], name="pairing_by_status")]

    def __str__(self) -> str:
        return f"{self.tournament_id} round {self.round}, table {self.table}, leg {self.leg}"
