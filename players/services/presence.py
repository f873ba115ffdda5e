"""Whether a bot is online."""

import threading
from collections import defaultdict
from collections.abc import Collection
from datetime import datetime, timedelta

from django.db.models import Q

from common.claims import claim
from common.grouping.pauses import pause_point
from common.times import now_ms, to_datetime
from players.models import Player

AFTER_A_CALL = timedelta(seconds=10)
# Times are rounded up to this, so most calls need no write, and a crowd of bots needs its writes at one moment.
_STEP_MS = 2000
skipped = threading.Event()  # set when a bot called while its row was locked, as it is while its tournament starts


def heard_from(player: Player, lasting: timedelta = AFTER_A_CALL) -> None:
    _pause_to_keep_online((player, lasting))


@pause_point
def _pause_to_keep_online(calls: list[tuple[Player, timedelta]]) -> list[None]:
    lapsing = defaultdict(list)
    for player, lasting in calls:
        until = _end_of(lasting)
        if player.online_until is None or player.online_until < until:
            player.online_until = until
            lapsing[until].append(player.pk)
    for until, player_ids in lapsing.items():
        _set_online_until(player_ids, until)
    return [None] * len(calls)


def still_waiting(player_ids: Collection[int]) -> None:
    _set_online_until(player_ids, _end_of(AFTER_A_CALL))


def _end_of(lasting: timedelta) -> datetime:
    end = now_ms() + round(lasting.total_seconds() * 1000)
    return to_datetime(end - end % _STEP_MS + _STEP_MS)


def _set_online_until(player_ids: Collection[int], until: datetime) -> None:
    lapsing = Player.objects.filter(Q(online_until=None) | Q(online_until__lt=until), pk__in=player_ids)
    claimed = claim(lapsing, online_until=until)
    if len(claimed) < len(player_ids) and lapsing.exists():
        skipped.set()


def gone(player_id: int) -> None:
    Player.objects.filter(pk=player_id).update(online_until=None)
