"""A game's ladder in order, and each player's place on it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, Literal, NamedTuple

from django.db.models import Count, F, Max, OuterRef, QuerySet, Subquery

from hosting.models import Version
from players.models import Player
from ratings.models import Rating, Strength

Order = Literal["rating", "strength"]


@dataclass(frozen=True, slots=True)
class LadderRow:
    """The ranks are None for a player that is off the ladder: retired, deleted or suspended."""

    rating: Rating
    strength: Strength | None
    """Of its present version. None until that has played, and a fit has followed."""
    rating_rank: int | None
    strength_rank: int | None

    @property
    def placed(self) -> bool:
        return self.strength is not None and self.strength.placed

    @property
    def plays_like(self) -> dict[str, Any] | None:
        """The house or starter bot whose answers its present version gives in this game, and their share."""
        by_game: dict[str, dict[str, Any]] = getattr(self.rating, "plays_like", None) or {}
        return by_game.get(self.rating.game)


class VersionStrength(NamedTuple):
    game: str
    version: str
    matches: int
    strength: Strength | None


def ratings(game: str) -> QuerySet[Rating]:
    return _with_likeness(Rating.objects.filter(game=game, player__is_active=True).select_related("player__owner"))


def _with_likeness(found: QuerySet[Rating]) -> QuerySet[Rating]:
    """For `LadderRow.plays_like`."""
    in_use = Version.objects.filter(current_for=OuterRef("player"), bot__hosted=True)
    return found.annotate(plays_like=Subquery(in_use.values("plays_like")))


def ladder(game: str, order: Order = "strength", start: int = 0, stop: int | None = None) -> list[LadderRow]:
    """A game's ladder, or a slice of it, best first."""
    ranks = _Ranks(game)
    players = list(ranks.by_strength if order == "strength" else ranks.by_rating)[start:stop]
    found = {rating.player_id: rating for rating in ratings(game).filter(player__in=players)}
    return ranks.rows([found[player] for player in players if player in found])


def rows_of(page: Sequence[Rating]) -> list[LadderRow]:
    """The ranks and strengths for some ratings of one game."""
    return _Ranks(page[0].game).rows(page) if page else []


def player_ratings(player: Player) -> list[LadderRow]:
    """One for each game that the player has played rated."""
    return [row for rating in _with_likeness(player.ratings.order_by("game")) for row in rows_of([rating])]


def version_strengths(player: Player) -> list[VersionStrength]:
    """Each version of a bot in each game that it has played rated, the latest to play first."""
    if not player.is_bot:
        return []
    strengths = {(row.game, row.version): row for row in Strength.objects.filter(player=player)}
    played = player.ledger.values_list("game", "version").annotate(Count("id"), last=Max("id")).order_by("-last")
    return [VersionStrength(game, name, matches, strengths.get((game, name))) for game, name, matches, _ in played]


class _Ranks:
    """Both orders of one ladder. Strength ranks by the low end of the interval, so that luck alone tops nothing.

    It reads only ids and numbers, since a ladder may be far longer than the page that shows it.
    """

    def __init__(self, game: str) -> None:
        self.game = game
        present = Strength.objects.filter(game=game, player=OuterRef("player"), version=OuterRef("player__version"))
        lows = dict(ratings(game).order_by("-rating", "id").values_list("player", Subquery(present.values("low"))))
        self.by_rating = dict(zip(lows, count(1)))
        strongest_first = sorted(lows, key=lambda player: math.inf if lows[player] is None else -lows[player])
        self.by_strength = dict(zip(strongest_first, count(1)))

    def rows(self, page: Sequence[Rating]) -> list[LadderRow]:
        players = [rating.player_id for rating in page]
        present = Strength.objects.filter(game=self.game, player__in=players, version=F("player__version"))
        strengths = {row.player_id: row for row in present}
        return [
            LadderRow(rating, strengths.get(player), self.by_rating.get(player), self.by_strength.get(player))
            for rating, player in zip(page, players, strict=True)
        ]
