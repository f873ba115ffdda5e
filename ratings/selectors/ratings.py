"""Ladders, rating histories and head-to-head records."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import F, Q, QuerySet

from cardhall.stats import Estimate
from players.models import Player
from ratings.models import HeadToHead, LedgerRow, Rating, Strength

HISTORY_POINTS = 300


@dataclass(frozen=True, slots=True)
class Rung:
    rank: int | None
    """None for a player that is off the ladder: retired, deleted or suspended."""
    rating: Rating
    strength: Estimate | None
    """None until its present version has played, and a fit has followed."""


def ladder(game: str) -> QuerySet[Rating]:
    """Best first. Pass a slice of it to `rungs`."""
    return Rating.objects.filter(game=game, player__is_active=True).select_related("player").order_by("-rating", "id")


def rungs(ratings: Sequence[Rating]) -> list[Rung]:
    """Ranks and strengths for an unbroken stretch of one ladder."""
    if not ratings:
        return []
    top = ratings[0]
    ahead = ladder(top.game).filter(Q(rating__gt=top.rating) | Q(rating=top.rating, id__lt=top.pk)).count()
    present = Strength.objects.filter(game=top.game, player__in=[rating.player_id for rating in ratings])
    strengths = {row.player_id: row.estimate for row in present.filter(version=F("player__version"))}
    return [
        Rung(rank if rating.player.is_active else None, rating, strengths.get(rating.player_id))
        for rank, rating in enumerate(ratings, ahead + 1)
    ]


def player_ratings(player: Player) -> list[Rung]:
    """One for each game that the player has played rated."""
    return [rung for rating in player.ratings.order_by("game") for rung in rungs([rating])]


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
