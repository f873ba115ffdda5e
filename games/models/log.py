"""What is kept of a match's moves: its log, and its bots' notes."""

from django.db import models

from common.fields import JSONText
from players.models import Player

from .match import Match


class LogRow(models.Model):
    """One entry of a turn log, secrets included. Read logs through `games.storage.logs`."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="+", db_index=False)
    seq = models.PositiveIntegerField()
    kind = models.CharField(max_length=8)
    seat = models.PositiveSmallIntegerField(null=True)
    turn = models.PositiveIntegerField(null=True)
    action = models.CharField(max_length=64, null=True)  # noqa: DJ001 (the log says null)
    shown_action = models.CharField(max_length=64, null=True)  # noqa: DJ001
    by = models.CharField(max_length=8)
    at = models.DateTimeField()
    events = JSONText()

    class Meta:
        verbose_name, verbose_name_plural = "log entry", "log entries"
        constraints = [
            models.UniqueConstraint(fields=["match", "seq"], name="one_entry_a_seq"),
            models.UniqueConstraint(fields=["match", "seat", "turn"], name="one_move_a_turn"),
        ]

    def __str__(self) -> str:
        return f"{self.match_id} #{self.seq}"


class LogPack(models.Model):
    """A run of entries that no one is waiting on, as zlib-compressed JSON."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="+", db_index=False)
    first_seq = models.PositiveIntegerField()
    last_seq = models.PositiveIntegerField()
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["match", "last_seq"], name="one_pack_a_run")]

    def __str__(self) -> str:
        return f"{self.match_id} #{self.first_seq}–{self.last_seq}"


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
