"""A gauntlet's opponents: checking the names that its organiser gave, and freezing them at the start."""

from collections.abc import Collection

from common.errors import Conflict, Invalid, NotFound
from games.services.opening import lock_players
from hosting import selectors as hosting
from players.models import Player
from tournaments.models import Competition, Opponent, Tournament

from . import entries, freezing


def check(caller: Player | None, competition: Competition, earlier: Collection[str] = ()) -> None:
    """Refuses an opponent that can't play. A bot that is not among the `earlier` opponents must be the caller's own."""
    found: list[str] = []
    for typed in competition.opponents:
        bot = _find(competition, typed)
        if not bot.is_house and bot.name not in earlier and caller and bot.owner_id != caller.pk:
            raise Invalid({"opponents": f"{bot.name} is not yours. Choose house bots, or hosted bots of your own."})
        if not bot.is_house and not (bot.plays_hosted and hosting.version_for(bot, competition.game)):
            raise Invalid({"opponents": f"{bot.name} has no upload that plays {competition.game_title}."})
        if bot.name in found:
            raise Invalid({"opponents": f"{bot.name} is named twice."})
        found.append(bot.name)
    competition.opponents = found


def freeze(tournament: Tournament) -> None:
    """A final keeps the versions of its qualifier, so that a regrade repeats it. Raises Conflict."""
    qualifiers = Opponent.objects.filter(tournament=tournament.qualify_from_id or "")
    in_qualifier = {each.player_id: each.hosted_version for each in qualifiers}
    for name in tournament.opponents:
        try:
            bot, version = _find(tournament, name), None
        except Invalid as invalid:
            raise Conflict(f"It can't start until its opponents are changed. {invalid.errors['opponents']}") from None
        if not bot.is_house:
            lock_players([bot.pk])
            version = in_qualifier.get(bot.pk) or freezing.version_of(bot, tournament, tournament.deadline)
            if version is None or tournament.game not in version.games:
                raise Conflict(f"It can't start, because its opponent {name} had no working upload at the deadline.")
        tournament.frozen_opponents.create(player=bot, hosted_version=version)


def _find(competition: Competition, typed: str) -> Player:
    try:
        bot = entries.find_bot(None, competition.game, typed)
    except NotFound as problem:
        raise Invalid({"opponents": problem.detail}) from None
    if not bot.is_active:
        raise Invalid({"opponents": f"{bot.name} is retired or suspended, and can't be an opponent."})
    return bot
