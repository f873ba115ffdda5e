from django.db import models
from django.db.models import Q
from django.utils import timezone

from common.fields import JSONText
from games.models.seat_state import DRAFT
from players.models import Player

from . import limits


class Version(models.Model):
    """One upload of a bot. Its code is in `Code`, so that listing versions never reads it."""

    class Status(models.TextChoices):
        CHECKING = "checking"
        READY = "ready"
        REJECTED = "rejected"

    bot = models.ForeignKey(Player, models.PROTECT, related_name="versions", db_index=False)
    current_for = models.OneToOneField(
        Player,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        help_text="The bot that plays it if hosted.",
    )
    number = models.PositiveIntegerField(null=True, help_text="Null for a draft, which the editor made for one match.")
    label = models.CharField(max_length=limits.LABEL_LENGTH, blank=True)
    filename = models.CharField(max_length=100)
    size = models.PositiveIntegerField(help_text="The bytes that are stored. 0 once the code is deleted.")
    sha256 = models.CharField(max_length=64, help_text="Of the upload as it came.")
    code_hash = models.CharField(max_length=64, help_text="Of its files, however they were packed.")
    is_python = models.BooleanField(default=True, help_text="Otherwise it is WebAssembly, and needs no runner.")
    status = models.CharField(max_length=8, choices=Status, default=Status.CHECKING)
    games = JSONText(default=list, help_text="The slugs of the games whose check it passed.")
    plays_like = JSONText(default=dict, help_text="By game: the bot whose answers it gives, and their share.")
    problem = models.TextField(blank=True, help_text="It quotes the code, so only the owner may see it.")
    fuel = JSONText(null=True, blank=True, help_text="What a turn used in its check: mean, most and allowance.")
    failures = models.PositiveSmallIntegerField(default=0, help_text="Of its check, through no fault of the code.")
    created_at = models.DateTimeField(default=timezone.now)
    queued_at = models.DateTimeField(default=timezone.now, help_text="Renewed while a worker holds its check.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["bot", "number"], name="one_version_a_number")]
        indexes = [
            models.Index(fields=["queued_at"], name="version_checking", condition=Q(status="checking")),
            models.Index(fields=["created_at"], name="version_draft", condition=Q(number=None)),
        ]

    def __str__(self) -> str:
        return f"{self.bot} {self.name}"

    @property
    def name(self) -> str:
        """What `Player.version` and each seat record. The number makes it unique to this version."""
        return DRAFT if self.number is None else f"#{self.number} {self.label}".rstrip()

    @property
    def in_use(self) -> bool:
        return self.bot.hosted and self.current_for_id is not None

    @property
    def has_code(self) -> bool:
        return self.size > 0


class Activation(models.Model):
    """An owner's choice of the version that plays: an upload, going back to one, or no longer being hosted.

    An upload counts from when it was sent, if it passes its check, so a slow check can't make it miss a deadline.
    """

    bot = models.ForeignKey(Player, models.PROTECT, related_name="+")
    version = models.ForeignKey(Version, models.CASCADE, null=True, related_name="+", help_text="Null stops hosting.")
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.version or 'No version'} from {self.at}"


class Code(models.Model):
    """An upload as it came. It is private to the bot's owner."""

    version = models.OneToOneField(Version, models.CASCADE, primary_key=True, related_name="+")
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"The code of version {self.pk}"


class Runner(models.Model):
    """A build of the Python runner. Builds differ, so it is kept here, where every worker gets the same bytes."""

    sha256 = models.CharField(max_length=64, primary_key=True)
    source_digest = models.CharField(max_length=64, unique=True)
    data = models.BinaryField(help_text="Compressed with gzip.")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.sha256
