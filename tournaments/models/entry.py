from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from common.fields import JSONText
from hosting.models import Version
from players.models import Player
from tournaments.formats import Record

from .tournament import Tournament


class Entry(models.Model):
    """A bot in a tournament, and its results there."""

    TOTALS = ("wins", "draws", "losses", "parts", "byes", "absences", "walkover_wins")

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entries")
    player = models.ForeignKey(Player, models.PROTECT, related_name="entries")
    seed = models.PositiveSmallIntegerField(default=0, help_text="From 0, for the best rated. Set at the start.")
    version = models.CharField(max_length=40, blank=True, help_text="The version whose strength is being measured.")
    hosted_version = models.ForeignKey(
        Version, models.PROTECT, null=True, blank=True, related_name="+", help_text="The upload that plays, if any."
    )
    pinned = models.BooleanField(default=False, help_text="Entered as one chosen version, for a duel between versions.")
    withdrawn = models.BooleanField(default=False)
    held = models.BooleanField(default=False, help_text="In a gauntlet: it waits for its code, while others play.")
    dealt = models.PositiveIntegerField(default=0, help_text="In a gauntlet: how many of its fixtures are dealt.")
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
        constraints = [
            models.UniqueConstraint(fields=["tournament", "player"], condition=Q(pinned=False), name="one_entry_a_bot")
        ]

    def __str__(self) -> str:
        return f"{self.player} in {self.tournament}"

    @property
    def name(self) -> str:
        return f"{self.player.name}@{self.version_number}" if self.pinned else self.player.name

    @property
    def version_number(self) -> int | None:
        return self.hosted_version.number if self.hosted_version else None

    @property
    def hosted(self) -> bool:
        return self.player.plays_hosted or (self.hosted_version_id is not None and bool(settings.HOSTING))

    @property
    def in_server(self) -> bool:
        """Whether the server's workers make its moves."""
        return self.player.is_house or self.hosted

    @property
    def outdated(self) -> bool:
        """Whether its bot has changed version since its strength was last measured. Frozen code never does."""
        return self.hosted_version_id is None and self.version != self.player.version

    @property
    def has_left(self) -> bool:
        return self.withdrawn or not self.player.is_active

    def plays_like(self, game: str) -> dict[str, Any] | None:
        """The `bot` whose answers its version gives, and the `share` of positions in which it does."""
        return self.hosted_version.plays_like.get(game) if self.hosted_version else None

    def set_version(self, version: Version | None) -> None:
        self.hosted_version, self.version = version, version.name if version else ""

    def set_record(self, record: Record) -> None:
        self.record = record.dump()
        for name in self.TOTALS:
            setattr(self, name, getattr(record, name))


class Opponent(models.Model):
    """A bot that every entrant of a gauntlet plays, as it was frozen at the start."""

    in_server = True

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="frozen_opponents")
    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    hosted_version = models.ForeignKey(Version, models.PROTECT, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.player.name


class KeptCode(models.Model):
    """Code that was handed in, and that the organisers keep for a time after its bot or its owner has left."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="kept_code", db_index=False)
    version = models.ForeignKey(Version, models.PROTECT, related_name="+")
    owner_name = models.CharField(max_length=100, help_text="Deleting an account takes its name away.")
    until = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "version"], name="code_kept_once")]

    def __str__(self) -> str:
        return f"{self.version} in {self.tournament}"
