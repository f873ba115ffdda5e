from django.db import models

from common.fields import JSONText
from players.models import Player

from .match import Match


class NoteBatch(models.Model):
    """The notes that one seat gave with the moves of one save. They may tell its cards and its plans."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="+")
    seat = models.PositiveSmallIntegerField()
    notes = JSONText(help_text="[seq, turn, text] for each move.")
    player = models.ForeignKey(Player, models.CASCADE, null=True, related_name="+")
    size = models.PositiveIntegerField(default=0, help_text="The bytes that it counts for in its owner's quota.")
    created_at = models.DateTimeField(null=True, db_index=True)

    class Meta:
        verbose_name_plural = "note batches"

    def __str__(self) -> str:
        return f"{self.match_id} seat {self.seat}"
