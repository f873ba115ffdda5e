"""Whether a player has room for another match. Challenges, tournaments and the ladder all ask here.

A bot's `max_matches` protects its clock, so only matches that keep it busy take room from everyone. A match that waits
for players, or goes at a slow pace, counts only against whoever made it: no one can use up another's room by stalling.
"""

from collections import Counter
from collections.abc import Collection
from datetime import timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from cardhall.rules import Game
from common import lag, limits, uptime
from common.errors import ApiOrPageText, Conflict, RateLimited
from games import access
from games.models import LIVE, Match, Seat
from games.models.clock import DEFAULT_CLOCK
from games.workflows import workflows
from players.models import Player

# Outside a tournament, a match that has lasted this long is going at a person's pace.
BUSY_FOR = timedelta(minutes=10)


def is_challenge(creator: Player, player: Player) -> bool:
    """Whether the creator of a match seats a bot that is someone else's."""
    return player.is_bot and player.owner_id != creator.person_id


def room_for_dealing(bots: Collection[Player]) -> dict[int, int]:
    """How many more matches a tournament or the ladder may deal each bot, by its id.

    While the web tier is overloaded, each gets one match at a time. Lock the bots first, with `opening.lock_players`.
    """
    busy = Counter(Seat.objects.filter(_busy(), player__in=bots, live=True).values_list("player", flat=True))
    overloaded = bool(bots) and uptime.in_worker().lag_ms > lag.OVERLOADED_MS
    return {bot.pk: (1 if overloaded else _places(bot)) - busy[bot.pk] for bot in bots}


def check_challenge(challenger: Player, bot: Player) -> None:
    if bot.accepts != Player.Accepts.ANYONE:
        refusal = f"{bot.name} takes matches only from its owner"
        raise Conflict(ApiOrPageText(f'{refusal}, who can set `accepts` to "anyone".', page=f"{refusal}."))
    if not bot.online:
        raise Conflict(f"{bot.name} is offline. Try again when it is running.")
    person = challenger.guest_of or challenger.owner or challenger
    theirs = Q(challenged=True, match__creator__in=access.own_players(person))
    _check_room(bot, bot.seats.filter(_busy() | theirs, live=True))


def check_deal(match: Match) -> None:
    """A challenge that has waited for players is dealt only if its bots still have room."""
    for bot in Player.objects.filter(pk__in=[state.player_id for state in match.seat_states if state.challenged]):
        _check_room(bot, bot.seats.filter(_busy(), live=True))


def check_open_matches(player: Player, *, for_guests: bool = False) -> None:
    """The quota counts the matches that a player made or chose to sit in, and none that others gave it.

    An app's matches for its guests have a larger quota of their own.
    """
    live = Match.objects.filter(status__in=LIVE, creator=player)
    with_guests = Exists(Seat.objects.filter(match=OuterRef("pk"), player__guest_of=player))
    if for_guests:
        if limits.reached(live.count(), limits.OPEN_GUEST_MATCHES):
            raise RateLimited(f"An app may have {limits.OPEN_GUEST_MATCHES} open matches. End one first.", 60)
        return
    created = live.exclude(with_guests).count()
    chosen = player.seats.filter(live=True, challenged=False, match__creator__isnull=False).count()
    if limits.reached(max(created, chosen), limits.OPEN_MATCHES):
        raise RateLimited(f"A player may have {limits.OPEN_MATCHES} open matches. Finish or resign one first.", 60)


def _places(bot: Player) -> int:
    """One is kept for challengers, if the bot takes them."""
    return bot.max_matches - (bot.accepts == Player.Accepts.ANYONE and bot.max_matches > 1)


def _busy() -> Q:
    brisk = Q(match__move_seconds__lte=DEFAULT_CLOCK.move_seconds, match__started_at__gt=timezone.now() - BUSY_FOR)
    return Q(match__status=Match.Status.ACTIVE) & (Q(match__creator=None) | brisk)


def _check_room(bot: Player, taken: QuerySet[Seat]) -> None:
    if taken.count() >= bot.max_matches:
        raise Conflict(f"{bot.name} is in {bot.max_matches} matches, which is all that it takes. Try again later.")


def check_plays(player: Player, game: type[Game]) -> None:
    if player.plays_hosted and workflows.version_for(player, game.slug) is None:
        raise Conflict(f"{player.name} doesn't play {game.title}: none of its versions passed the check of that game.")
