"""Keeps an app's guests in step with its account."""

from django.dispatch import receiver

from . import signals
from .models import Player
from .services import guests


@receiver([signals.leaving, signals.changed])
def on_owner_changed(player: Player, **_: object) -> None:
    if player.kind == Player.Kind.PERSON and not player.is_guest:
        guests.follow_owner(player)
