"""Whether a bot is online."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from common.claims import claim
from common.grouping.pauses import pause_point
from players.models import Player

AFTER_A_CALL = timedelta(seconds=10)
# Added to each write, so that the calls of the next two seconds need none.
_SLACK = timedelta(seconds=2)


def heard_from(player: Player, lasting: timedelta = AFTER_A_CALL) -> None:
    _pause_to_keep_online((player, lasting))


@pause_point
def _pause_to_keep_online(calls: list[tuple[Player, timedelta]]) -> list[None]:
    now, lapsing = timezone.now(), defaultdict(list)
    for player, lasting in calls:
        if player.online_until is None or player.online_until < now + lasting:
            player.online_until = now + lasting + _SLACK
            lapsing[player.online_until].append(player.pk)
    for until, player_ids in lapsing.items():
        _set_online_until(player_ids, until)
    return [None] * len(calls)


def still_waiting(player_ids: Collection[int]) -> None:
    _set_online_until(player_ids, timezone.now() + AFTER_A_CALL + _SLACK)


def _set_online_until(player_ids: Collection[int], until: datetime) -> None:
    lapsing = Player.objects.filter(Q(online_until=None) | Q(online_until__lt=until - _SLACK), pk__in=player_ids)
    claim(lapsing, online_until=until)


def gone(player_id: int) -> None:
    Player.objects.filter(pk=player_id).update(online_until=None)
