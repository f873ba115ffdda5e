"""The queue: join a waiting match of near rating, or open one."""

from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from common.errors import Conflict, NotActive, RateLimited
from games.models import Match
from games.services import creation, lobby, maintenance
from players.models import Player
from ratings.models import FIRST_RATING, Ladder, Rating

NEAR_ELO, WIDER_EACH_SECOND = 300, 10
# A bot that asked for a match is taken to be there for this long. After that it must be online.
_ASSUMED_ONLINE_FOR = timedelta(minutes=1)


@transaction.atomic
def join(caller: Player, game: str, rated: bool = False) -> Match:
    """A caller that is already waiting joins a match in range if there is one now, and else gets its own back."""
    Ladder.lock(game)  # or two who come at once would each open a match
    queued = Match.objects.filter(status=Match.Status.WAITING, queued=True, game=game, rated=rated)
    waiting = list(queued.select_related("creator").order_by("created_at"))
    own = next((match for match in waiting if match.creator == caller), None)
    for match in _matches_in_range(caller, game, [match for match in waiting if match is not own], own):
        with suppress(Conflict, NotActive, RateLimited):  # one owner's bots, say, or two who have had their quota
            joined = lobby.join(caller, match.pk)
            if own:
                maintenance.void(own.pk, Match.VoidReason.CANCELLED, "player", only=Match.Status.WAITING)
            return joined
    return own or creation.create(caller, game, ["me", "open"], rated=rated, queued=True)


def _matches_in_range(caller: Player, game: str, others: list[Match], own: Match | None) -> list[Match]:
    """The matches whose creators are near in rating, nearest first. The range grows with the longer wait."""
    rated = Rating.objects.filter(game=game, player__in=[caller.pk, *(match.creator_id for match in others)])
    ratings: dict[int | None, float] = dict(rated.values_list("player", "rating"))
    now = timezone.now()

    def gap(match: Match) -> float:
        return abs(ratings.get(match.creator_id, FIRST_RATING) - ratings.get(caller.pk, FIRST_RATING))

    def in_range(match: Match) -> bool:
        waited = now - min(match.created_at, (own or match).created_at)
        return gap(match) <= NEAR_ELO + WIDER_EACH_SECOND * waited.total_seconds()

    def still_there(match: Match) -> bool:
        waiter = match.creator
        return waiter is not None and (
            not waiter.is_bot or waiter.online or now - match.created_at < _ASSUMED_ONLINE_FOR
        )

    return sorted((match for match in others if in_range(match) and still_there(match)), key=gap)
