from django.db import models
from django.utils import timezone

from common.fields import JSONText
from players.models import Player


class Webhook(models.Model):
    """The state of the calls to one bot. One call is under way at a time."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="webhook")
    seen = JSONText(default=dict)
    results = JSONText(default=list, help_text="Of the moves in its last answer, to be told in the next call.")
    due_at = models.DateTimeField(default=timezone.now, db_index=True, help_text="The next retry or ping.")
    busy_until = models.DateTimeField(null=True, blank=True)
    alive_at = models.DateTimeField(
        null=True, blank=True, help_text="When the worker making the call was last heard of."
    )
    again = models.BooleanField(default=False, help_text="News came during the call that is under way.")
    failures = models.PositiveIntegerField(default=0, help_text="In a row.")
    last_called_at = models.DateTimeField(null=True, blank=True)
    last_error = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"webhook of {self.player}"
