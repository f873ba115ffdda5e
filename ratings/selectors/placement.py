"""Who plays on the ladders unasked, and which of them are still to be placed."""

from collections import Counter
from collections.abc import Mapping, Sequence

from django.conf import settings
from django.db.models import Avg, Count, F, Q
from django.utils import timezone

from cardhall.bots import house_bots
from cardhall.rules import GAMES
from common import limits
from hosting.selectors import in_use
from players.models import Player
from ratings.models import Ladder, LadderMatch, Strength
from ratings.models.ladder_play import QUOTA_PERIOD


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


def match_seconds(game: str) -> dict[int, float]:
    """By player, the mean CPU time of the ladder matches that were dealt for it."""
    counted = LadderMatch.objects.filter(game=game, revision__isnull=False)
    return dict(counted.values_list("player").annotate(Avg("seconds")))
