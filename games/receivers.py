"""Keeps matches and webhooks in step with changes to players."""

from django.dispatch import receiver

from players import signals
from players.models import Player

from .services import player_changes, webhook_schedule


@receiver(signals.leaving)
def on_leaving(player: Player, **_: object) -> None:
    player_changes.withdraw(player)
    webhook_schedule.start_or_stop(player)


@receiver(signals.changed)
def on_changed(player: Player, **_: object) -> None:
    player_changes.copy_to_seats(player)
    webhook_schedule.start_or_stop(player)
