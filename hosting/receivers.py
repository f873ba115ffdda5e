from django.dispatch import receiver

from players import signals
from players.models import Player

from .services import versions


@receiver(signals.leaving)
def on_leaving(player: Player, **_: object) -> None:
    if player.kind == Player.Kind.PERSON and player.retired_at:
        versions.delete_all_code(player)


@receiver(signals.hosting_asked)
def on_hosting_asked(player: Player, **_: object) -> None:
    versions.activate(player.versions.get(pk=player.hosted_version_id or 0))
