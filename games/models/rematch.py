from django.db import models

from .match import Match


class Rematch(models.Model):
    """Links a match that is over to the one that its players opened with "Play again"."""

    past = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="+")
    match = models.ForeignKey(Match, models.CASCADE, related_name="+")

    class Meta:
        verbose_name_plural = "rematches"

    def __str__(self) -> str:
        return f"{self.past_id} again as {self.match_id}"
