"""Queries about the ladders: their order, each player's records, and who is still to be placed."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, Literal, NamedTuple

from django.conf import settings
from django.db.models import Count, F, Max, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from cardhall.bots import house_bots
from cardhall.rules import GAMES
from common import limits
from hosting.models import Version
from hosting.selectors import in_use
from players.models import Player
from ratings.models import QUOTA_PERIOD, HeadToHead, Ladder, LadderMatch, LedgerRow, Rating, Strength

Order = Literal["rating", "strength"]
HISTORY_POINTS = 300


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
    return Rating.objects.filter(game=game, player__is_active=True)


def present_strengths(game: str, players: Collection[int]) -> dict[int, Strength]:
    """By player, that of its present version."""
    present = Strength.objects.filter(game=game, player__in=players, version=F("player__version"))
    return {row.player_id: row for row in present}


def ladder(game: str, order: Order = "strength", start: int = 0, stop: int | None = None) -> list[LadderRow]:
    """A game's ladder, or a slice of it, best first."""
    ranks = _ranks(game)
    return _rows(game, ranks, list(ranks[order])[start:stop])


def player_ratings(player: Player) -> list[LadderRow]:
    """One for each game that the player has played rated."""
    games = player.ratings.order_by("game").values_list("game", flat=True)
    return [row for game in games for row in _rows(game, _ranks(game), [player.pk])]


def version_strengths(player: Player) -> list[VersionStrength]:
    """Each version of a bot in each game that it has played rated, the latest to play first."""
    if not player.is_bot:
        return []
    strengths = {(row.game, row.version): row for row in Strength.objects.filter(player=player)}
    played = player.ledger.values_list("game", "version").annotate(Count("id"), last=Max("id")).order_by("-last")
    return [VersionStrength(game, name, matches, strengths.get((game, name))) for game, name, matches, _ in played]


def _ranks(game: str) -> dict[Order, dict[int, int]]:
    """Both orders of one ladder. Strength ranks by the low end of the interval, so that luck alone tops nothing.

    It reads only ids and numbers, since a ladder may be far longer than the page that shows it.
    """
    present = Strength.objects.filter(game=game, player=OuterRef("player"), version=OuterRef("player__version"))
    lows = dict(ratings(game).order_by("-rating", "id").values_list("player", Subquery(present.values("low"))))
    strongest_first = sorted(lows, key=lambda player: math.inf if lows[player] is None else -lows[player])
    return {"rating": dict(zip(lows, count(1))), "strength": dict(zip(strongest_first, count(1)))}


def _rows(game: str, ranks: dict[Order, dict[int, int]], players: Sequence[int]) -> list[LadderRow]:
    likeness = Version.objects.filter(current_for=OuterRef("player"), bot__hosted=True).values("plays_like")
    page = Rating.objects.filter(game=game, player__in=players).select_related("player__owner")
    found = {rating.player_id: rating for rating in page.annotate(plays_like=Subquery(likeness))}
    strengths = present_strengths(game, players)
    return [
        LadderRow(found[player], strengths.get(player), ranks["rating"].get(player), ranks["strength"].get(player))
        for player in players
        if player in found
    ]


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


def entrants() -> dict[str, list[Player]]:
    """By game, the bots that can be dealt a ladder match now."""
    remote = Q(hosted=False, ladder=True, online_until__gt=timezone.now())
    hosted = Q(hosted=True) & ~Q(ladder=False)
    return _by_game(list(Player.objects.filter(Q(kind=Player.Kind.HOUSE) | remote | hosted, is_active=True)))


def field_of(game: str, entrants: Sequence[Player]) -> list[Player]:
    """Those that strengths are measured against. The server can play any of them at any time, and at a fair price."""
    left_out = {"house:random", *slow_house_bots(game)}
    return [each for each in entrants if each.hosted or (each.is_house and each.name not in left_out)]


def unplaced(entrants: Mapping[str, Sequence[Player]]) -> dict[str, list[Player]]:
    """By game, where there are any."""
    everyone = {player.pk for players in entrants.values() for player in players}
    present = Strength.objects.filter(player__in=everyone, version=F("player__version"), placed=True)
    placed = set(present.values_list("game", "player"))
    with_league = set(Ladder.objects.filter(league_founded=True).values_list("game", flat=True))
    found = {}
    for game, players in entrants.items():
        # A house league is one reason to measure the house bots, and someone's bot is another. The slow ones need both.
        reasons, slow = (game in with_league) + any(each.is_bot for each in players), slow_house_bots(game)
        if wanting := [each for each in players if (game, each.pk) not in placed and reasons > (each.name in slow)]:
            found[game] = wanting
    return found


def placement_states(player: Player) -> dict[str, str]:
    """For each game that the ladder has yet to place a player in: `placing`, or why not: `offline` or `quota`."""
    if not (settings.LADDER_CORES and player.is_active and (player.is_house or player.on_ladder)):
        return {}
    today = LadderMatch.objects.filter(player__owner=player.owner_id, created_at__gt=timezone.now() - QUOTA_PERIOD)
    dealt = Counter(dict(today.values_list("game").annotate(Count("pk"))))

    def state(game: str) -> str:
        if limits.reached(dealt[game], limits.LADDER_MATCHES_PER_DAY):
            return "quota"
        return "placing" if player.online else "offline"

    waiting = unplaced(entrants() if player.is_house else _by_game([player]))
    return {game: state(game) for game, players in waiting.items() if player in players}


def _by_game(players: Sequence[Player]) -> dict[str, list[Player]]:
    """A hosted bot plays the games whose check it passed, and a remote bot all. Ladder matches have two seats."""
    hosted = [player.pk for player in players if player.hosted]
    checked = dict(in_use().filter(bot__in=hosted).values_list("bot", "games"))

    def plays(player: Player, game: str) -> bool:
        if player.is_house:
            return player.name in house_bots(game)
        return not player.hosted or game in checked.get(player.pk, ())

    return {
        slug: [each for each in players if plays(each, slug)] for slug, game in GAMES.items() if game.min_seats <= 2
    }


def slow_house_bots(game: str) -> set[str]:
    return {name for name, bot in house_bots(game).items() if not bot.quick} if game in GAMES else set()
