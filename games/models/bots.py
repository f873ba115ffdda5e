"""What is kept about a bot's play: what went wrong, and the calls to its webhook."""

from django.db import models
from django.utils import timezone

from common.fields import JSONText
from players.models import Player

from .match import Match


class Incident(models.Model):
    """Something that went wrong for a bot, kept for its owner. It may tell the bot's cards."""

    class Kind(models.TextChoices):
        TIMEOUT = "timeout"
        FORFEIT = "forfeit"
        ILLEGAL_ACTION = "illegal_action"
        WEBHOOK = "webhook"
        ERROR = "error"
        OUT_OF_FUEL = "out_of_fuel"

    player = models.ForeignKey(Player, models.CASCADE, related_name="incidents", db_index=False)
    match = models.ForeignKey(Match, models.CASCADE, null=True, blank=True, related_name="+", db_index=False)
    kind = models.CharField(max_length=16, choices=Kind)
    detail = models.TextField(help_text="Holds nothing that a spectator may not know.")
    secret_detail = models.TextField(blank=True, help_text="Added for the bot itself, and once the match is over.")
    cause = models.CharField(max_length=200, blank=True, help_text="The same for repeats of one mistake. Never shown.")
    draft = models.BooleanField(default=False, help_text="It happened to code that was only being tried.")
    at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        indexes = [models.Index(fields=["player", "id"], name="incident_by_player")]

    def __str__(self) -> str:
        return f"{self.kind}: {self.detail}"

    def told(self, *, to_the_bot: bool = False) -> str:
        """An owner is a spectator, so while the match runs it isn't told what would show the bot's cards."""
        open_to_all = self.match is None or self.match.over
        return f"{self.detail} {self.secret_detail}".strip() if to_the_bot or open_to_all else self.detail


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
