"""Whether a bot is online."""

from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from players.models import Player

AFTER_A_CALL = timedelta(seconds=10)
# Added to each write, so that the calls of the next two seconds need none.
_SLACK = timedelta(seconds=2)


def heard_from(player: Player, lasting: timedelta = AFTER_A_CALL) -> None:
    until = timezone.now() + lasting
    if player.online_until is None or player.online_until < until:
        player.online_until = until + _SLACK
        Player.objects.filter(pk=player.pk).update(online_until=player.online_until)


@transaction.atomic
def still_waiting(player_ids: Collection[int]) -> None:
    until = timezone.now() + AFTER_A_CALL
    lapsing = Player.objects.filter(Q(online_until=None) | Q(online_until__lt=until), pk__in=player_ids)
    # Skipping locked rows keeps two web processes from deadlocking; the next call updates them.
    free = lapsing.select_for_update(skip_locked=True, no_key=True).values("pk")
    Player.objects.filter(pk__in=free).update(online_until=until + _SLACK)


def gone(player_id: int) -> None:
    Player.objects.filter(pk=player_id).update(online_until=None)
