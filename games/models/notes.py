from django.db import models

from common.fields import JSONText

from .match import Match


class NoteBatch(models.Model):
    """The notes that one seat gave with the moves of one save. They may tell its cards and its plans."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="+")
    seat = models.PositiveSmallIntegerField()
    notes = JSONText(help_text="[seq, turn, text] for each move.")

    class Meta:
        verbose_name_plural = "note batches"

    def __str__(self) -> str:
        return f"{self.match_id} seat {self.seat}"
