"""Rating histories and head-to-head records."""

from collections.abc import Collection

from django.db.models import F, QuerySet

from players.models import Player
from ratings.models import HeadToHead, LedgerRow

HISTORY_POINTS = 300


def history(player: Player, game: str, points: int = HISTORY_POINTS) -> list[LedgerRow]:
    """At most so many of a player's ledger rows, evenly spread from its first match to its latest."""
    rating = player.ratings.filter(game=game).first()
    last = rating.matches if rating else 0
    numbers = {last - (last - 1) * step // max(1, points - 1) for step in range(points)}
    return list(player.ledger.filter(game=game, number__in=numbers).order_by("number"))


def head_to_head(player: Player, game: str | None = None) -> QuerySet[HeadToHead]:
    """The player's present version against each opponent's present version."""
    records = HeadToHead.objects.filter(player=player, version=player.version, opponent_version=F("opponent__version"))
    return (records.filter(game=game) if game else records).select_related("opponent")


def two_seat_records(game: str, players: Collection[Player], opponents: Collection[Player]) -> QuerySet[HeadToHead]:
    """The records between present versions that have met at a table of two."""
    present = HeadToHead.objects.filter(version=F("player__version"), opponent_version=F("opponent__version"))
    return present.filter(game=game, player__in=players, opponent__in=opponents, two_seat_matches__gt=0)
