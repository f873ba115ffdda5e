from django.db import models
from django.db.models import Q
from django.utils import timezone

from common.fields import JSONText

from .match import Match


class Review(models.Model):
    """The review of a match that is over, or of one from a visitor's file. A worker makes it a slice at a time."""

    class Status(models.TextChoices):
        PENDING = "pending"
        READY = "ready"
        FAILED = "failed"

    key = models.CharField(primary_key=True, max_length=64, help_text="The match's id, or a digest of `recording`.")
    match = models.OneToOneField(Match, models.CASCADE, null=True, blank=True, related_name="review")
    recording = JSONText(null=True, blank=True, help_text="A file's game, seats, seed, options and log.")
    status = models.CharField(max_length=8, choices=Status, default=Status.PENDING)
    asked_by = models.CharField(max_length=64, blank=True, help_text="Whose share of the workers a pending one uses.")
    total = models.PositiveIntegerField(help_text="Entries in the log.")
    done = models.PositiveIntegerField(default=0)
    findings = JSONText(default=dict, help_text="All of the review so far, but for `seats`.")
    seats = JSONText(default=list, help_text="Kept apart, since a bot's page reads those of many matches.")
    queued_at = models.DateTimeField(null=True, blank=True, help_text="When a worker was asked for the next slice.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["asked_by"], name="review_pending", condition=Q(status="pending")),
            models.Index(fields=["created_at"], name="review_expiring", condition=Q(match=None) | Q(status="failed")),
        ]

    def __str__(self) -> str:
        return self.key
