from typing import Any, ClassVar

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import models
from django.utils import timezone

from . import names


class PlayerManager(BaseUserManager["Player"]):
    def get_by_natural_key(self, username: str | None) -> "Player":
        """Someone whom staff have renamed can still log in with the name that they know."""
        renamed = self.filter(former_names=names.tombstone(username or "")).first()
        return renamed or self.get(handle=names.handle(username or ""))

    def create_superuser(self, name: str, password: str | None = None, **fields: Any) -> "Player":
        player = self.model(name=names.check(name), is_staff=True, is_superuser=True, **fields)
        player.set_password(password)
        player.save()
        return player


class Player(AbstractBaseUser, PermissionsMixin):
    """Anyone who can take a seat: a person, a person's bot, or a house bot."""

    class Kind(models.TextChoices):
        PERSON = "person"
        BOT = "bot"
        HOUSE = "house"

    class Accepts(models.TextChoices):
        OWNER = "owner"
        ANYONE = "anyone"

    name = models.CharField(max_length=40, unique=True)
    handle = models.CharField(max_length=40, unique=True, editable=False)
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.PERSON)
    is_guest = models.BooleanField(default=False, help_text="A person with no password, of the site or of an app.")
    is_staff = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True, help_text="False while suspended, and once retired or deleted.")
    is_suspended = models.BooleanField(default=False, help_text="In its own right, and not just along with its owner.")
    suspensions = models.PositiveIntegerField(default=0, db_default=0)
    invitation = models.CharField(
        max_length=64, null=True, blank=True, unique=True, help_text="The hash of its secret."
    )
    created_at = models.DateTimeField(default=timezone.now)
    retired_at = models.DateTimeField(null=True, blank=True)

    guest_of = models.ForeignKey(
        "self",
        models.PROTECT,
        null=True,
        blank=True,
        related_name="guests",
        help_text="The app's account that made it.",
    )
    display_name = models.CharField(max_length=40, blank=True, help_text="What an app calls its guest.")
    external_id = models.CharField(max_length=200, blank=True, help_text="An app's own id for its guest's user.")

    owner = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="bots")
    version = models.CharField(max_length=40, blank=True)
    max_matches = models.PositiveSmallIntegerField(default=8)
    accepts = models.CharField(max_length=8, choices=Accepts, default=Accepts.OWNER)
    webhook_url = models.CharField(max_length=500, blank=True)
    webhook_secret = models.CharField(max_length=64, blank=True)
    hosted = models.BooleanField(default=False, help_text="The server plays it, with code that its owner uploaded.")
    ladder = models.BooleanField(
        null=True, blank=True, help_text="Whether the ladder deals it matches. Empty means only while it is hosted."
    )
    online_until = models.DateTimeField(null=True, blank=True)

    objects: ClassVar[PlayerManager] = PlayerManager()

    USERNAME_FIELD = "name"

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["guest_of", "external_id"], condition=~models.Q(external_id=""), name="one_guest_an_external_id"
            )
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.handle = self.handle or names.handle(self.name)
        super().save(*args, **kwargs)

    def get_session_auth_hash(self) -> str:
        """Django ends a session when this changes: at a new password, and here at a suspension too."""
        return super().get_session_auth_hash() + (f":{self.suspensions}" if self.suspensions else "")

    @property
    def is_house(self) -> bool:
        return self.kind == self.Kind.HOUSE

    @property
    def is_bot(self) -> bool:
        return self.kind == self.Kind.BOT

    @property
    def is_member(self) -> bool:
        """A person who has signed up, and has not deleted the account."""
        return self.kind == self.Kind.PERSON and not self.is_guest and not self.retired_at

    @property
    def role(self) -> str:
        return "superuser" if self.is_superuser else "staff" if self.is_staff else "member"

    @property
    def can_be_renamed(self) -> bool:
        """Whether anyone chose its name."""
        return self.is_member or self.is_bot or bool(self.display_name)

    @property
    def person_id(self) -> int | None:
        """The person who answers for this player: itself or its owner. None for a house bot."""
        return None if self.is_house else self.owner_id or self.pk

    @property
    def plays_hosted(self) -> bool:
        return self.hosted and bool(settings.HOSTING)

    @property
    def on_ladder(self) -> bool:
        return self.hosted if self.ladder is None else self.ladder

    @property
    def online(self) -> bool:
        heard_lately = self.online_until is not None and self.online_until > timezone.now()
        return self.is_house or (self.is_active and (self.plays_hosted or heard_lately))


class FormerName(models.Model):
    """A name that staff took away. No one can have it again."""

    tombstone = models.CharField(primary_key=True, max_length=40, help_text="A hash of the name.")
    player = models.ForeignKey(Player, models.CASCADE, related_name="former_names")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"A former name of {self.player}"


class Key(models.Model):
    """Only a hash is kept. A key has 256 random bits, so a quick hash is enough."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="keys")
    digest = models.CharField(max_length=64, unique=True)
    hint = models.CharField(max_length=12, help_text="The key's first characters, to tell keys apart.")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.hint}…"


class IdempotencyKey(models.Model):
    """What a request with an Idempotency-Key created."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=255)
    request_digest = models.CharField(max_length=64)
    created_id = models.CharField(max_length=40)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "key"], name="one_receipt_a_key")]

    def __str__(self) -> str:
        return self.key
