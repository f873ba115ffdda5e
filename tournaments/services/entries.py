"""Entering and withdrawing bots, in a tournament or in all the runs of a schedule."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from cardhall.bots import house_bots
from common.enqueue import enqueue_on_commit
from common.errors import ApiOrPageText, Conflict, Forbidden, Invalid, NotFound
from games.services.opening import lock_players
from hosting import selectors as hosting
from hosting.models import Version
from players import names
from players import selectors as players
from players.models import Player
from players.services import house, staff_log
from tournaments import terms
from tournaments.models import AnyEntry, Competition, Entry, Schedule, Terms, Tournament
from tournaments.selectors import access

from . import freezing, kept_code


class WrongCode(Forbidden):
    """Its own class, so that a form can show it beside the code."""


def read_entrants(caller: Player | None, competition: Competition, typed: Sequence[str]) -> list[Entry]:
    """The first entries of a new tournament or schedule, unsaved. In a duel, `BOT@3` is version 3 of a hosted bot."""
    first: list[Entry] = []
    errors = {}
    for place, text in enumerate(typed):
        name, at, number = text.partition("@")
        try:
            entry = Entry(player=_find_entrant(caller, competition, name, competition.entry_code), pinned=bool(at))
            if at:
                entry.hosted_version = _chosen_version(competition, entry.player, number)
            if any(entry.name == other.name for other in first):
                advice = "Two versions of a hosted bot can duel from its page, or as BOT@2 and BOT@1."
                raise Conflict(f"{entry.name} is named twice. {advice}")
            _check_allowed(competition, entry.player, [other.player for other in first])
            first.append(entry)
        except (NotFound, Conflict) as problem:
            errors[f"entrants.{place}"] = problem.detail
    if competition.max_entrants and len(typed) > competition.max_entrants:
        errors["entrants"] = f"There is room for {competition.max_entrants} entrants, not {len(typed)}."
    if errors:
        raise Invalid(errors)
    terms.check_size(competition, len(first))
    return first


def _chosen_version(competition: Competition, bot: Player, typed: str) -> Version:
    if not isinstance(competition, Tournament) or competition.format != Tournament.Format.DUEL:
        raise Conflict("A version can be named only in a duel, and not in a schedule.")
    if not (number := re.fullmatch(r"\s*#?([0-9]{1,9})\s*", typed)):
        raise NotFound(f"A version is a number, as in {bot.name}@2.")
    version = hosting.get_version(bot, int(number[1]))
    if version.status != Version.Status.READY or not version.has_code or not settings.HOSTING:
        raise Conflict(f"Version {version.number} of {bot.name} is not ready to play, or its code was deleted.")
    if competition.game not in version.games:
        raise Conflict(f"Version {version.number} of {bot.name} failed its check of {competition.game_title}.")
    return version


@transaction.atomic
def enter(caller: Player, model: type[Competition], id: str, bot: str, entry_code: str | None = None) -> AnyEntry:
    """In a schedule, the bot plays in every run from the next on. Entering again changes nothing."""
    competition = access.lock(model, id, caller, entry_code)
    player, entered = _find_entrant(caller, competition, bot, entry_code), _entered(competition)
    if (entry := competition.entries.filter(player=player).first()) and not entry.withdrawn:
        return entry
    if reason := why_closed(competition, player.owner_id):
        raise Conflict(reason)
    if entry:
        raise Conflict(f"{player.name} was withdrawn after the start, and can't come back.")
    _check_allowed(competition, player, entered)
    staff_log.record(caller, competition, f"Entered {player}.")
    if isinstance(competition, Tournament):
        return add(competition, player)
    terms.check_size(competition, len(entered) + 1)
    return competition.entries.create(player=player)


def why_closed(competition: Competition, owner_id: int | None) -> str:
    if isinstance(competition, Schedule):
        return ""
    if not competition.admits_late_entries:
        return f"This tournament is {competition.status}, so it takes no more entries."
    if competition.qualify_from_id:
        return "This tournament is a final. Its entrants qualify from another one."
    if (deadline := freezing.deadline_of(competition, owner_id)) and freezing.is_past(deadline):
        return f"Entries closed on {competition.time_in_words(deadline)}."
    return ""


def add(tournament: Tournament, player: Player) -> Entry:
    """To a locked tournament."""
    tournament.entrant_count += 1
    terms.check_size(tournament, tournament.entrant_count)
    entry = Entry(tournament=tournament, player=player)
    if tournament.running:
        entry.seed, entry.held = tournament.entrant_count - 1, True
        tournament.left_out.pop(player.name, None)
    tournament.save()
    if not player.is_house:
        lock_players([player.pk])
        entry.set_version(freezing.version_of(player, tournament, freezing.deadline_of(tournament, player.owner_id)))
    entry.save()
    return entry


@transaction.atomic
def withdraw(caller: Player | None, model: type[Competition], id: str, bot: str) -> None:
    """Once a tournament runs, the bot keeps its results and the matches that it has been dealt, and loses the rest."""
    competition, leaver = access.lock(model, id, caller), players.get(bot, caller)
    if caller and not (_is_or_owns(caller, leaver) or access.manages(caller, competition)):
        raise Forbidden(f"Only {leaver.name}, its owner or the organiser may withdraw it.")
    entry: QuerySet[Any] = competition.entries.filter(player=leaver)
    if not entry.exists():
        raise NotFound(f"{leaver.name} is not entered.")
    if isinstance(competition, Schedule):
        entry.delete()
    elif competition.over:
        raise Conflict(f"This tournament is {competition.status}, so there is nothing to withdraw from.")
    elif competition.running:
        entry.update(withdrawn=True)
        competition.due_at = timezone.now()
        enqueue_on_commit("workflows.count", competition.game)
    else:
        kept_code.keep(entry)
        competition.entrant_count -= entry.delete()[0]
    competition.save()
    staff_log.record(caller, competition, f"Withdrew {leaver}.")


def withdraw_everywhere(player: Player) -> None:
    """For a player that will make no more moves. One that is only suspended keeps the entries that have not begun."""
    if player.retired_at:
        player.standing_entries.all().delete()
    live = player.entries.filter(
        tournament__status__in=Tournament.LIVE if player.retired_at else [Tournament.Status.RUNNING]
    )
    for tournament_id in set(live.values_list("tournament", flat=True)):
        with transaction.atomic():
            if not access.lock(Tournament, tournament_id).over:
                withdraw(None, Tournament, tournament_id, player.name)


def check_entries_fit(competition: Competition, *, was_hosted_only: bool) -> None:
    """Refuses changed terms that the present entries would break, or that their owners did not agree to."""
    bots, errors = _entered(competition), {}
    owners = Counter(bot.owner for bot in bots if bot.owner)
    if competition.max_entrants and len(bots) > competition.max_entrants:
        errors["max_entrants"] = f"There is room for {competition.max_entrants}, and {len(bots)} have entered."
    most = competition.max_entries_per_owner
    if most and (over := [owner.name for owner, count in owners.items() if count > most]):
        errors["max_entries_per_owner"] = f"{over[0]} has entered more bots than that. Remove some first."
    if strangers := [bot.name for bot in bots if bot.is_house and bot.name not in house_bots(competition.game)]:
        errors["game"] = f"{strangers[0]} does not play that game. Remove it first."
    now_hosted_only = competition.hosted_only and not was_hosted_only
    if now_hosted_only and any(owner != competition.creator for owner in owners):
        errors["hosted_only"] = "Others have entered without being told that you could read their code."
    elif now_hosted_only and (remote := [bot.name for bot in bots if not _runs_here(bot)]):
        errors["hosted_only"] = f"{remote[0]} is not hosted. Remove it first."
    if competition.format != Terms.Format.DUEL and len(set(bots)) < len(bots):
        errors["format"] = "Only a duel can be between two versions of one bot."
    if errors:
        raise Invalid(errors)
    terms.check_size(competition, len(bots))


def _entered(competition: Competition) -> list[Player]:
    return [entry.player for entry in competition.entries.select_related("player__owner")]


def _runs_here(bot: Player) -> bool:
    """House bots may play in a hosted-only tournament, as a yardstick."""
    return bot.is_house or bot.plays_hosted


def why_not(rules: Terms, bot: Player) -> str:
    """Why a bot can't play in it. One whose upload is being checked gets the benefit of the doubt."""
    if bot.plays_hosted and hosting.version_for(bot, rules.game) is None:
        reason = f"None of its versions passed the check of {rules.game_title}."
    elif rules.hosted_only and not _runs_here(bot):
        reason = "It is not hosted, and only hosted bots may enter."
    else:
        return ""
    return "" if hosting.being_checked().filter(bot=bot).exists() else reason


def _check_allowed(rules: Terms, bot: Player, entered: Sequence[Player]) -> None:
    if reason := why_not(rules, bot):
        raise Conflict(f"{bot.name} can't enter. {reason} Upload working code for it first.")
    most = rules.max_entries_per_owner
    same_owner = [other.name for other in entered if bot.owner_id and other.owner_id == bot.owner_id]
    if most and len(same_owner) >= most:
        allowed = "one bot" if most == 1 else f"{most} bots"
        raise Conflict(
            f"Each owner may enter {allowed}. To enter {bot.name}, withdraw {' or '.join(same_owner)} first."
        )


def find_bot(caller: Player | None, game: str, name: str) -> Player:
    known = house_bots(game)
    if names.handle(name).startswith(names.HOUSE_PREFIX) and names.handle(name) not in known:
        raise NotFound(f"No such house bot. This game has: {', '.join(known)}.")
    house.add_if_missing(name)
    return players.get(name, caller)


def _find_entrant(caller: Player | None, competition: Competition, name: str, entry_code: str | None) -> Player:
    """The bot that a name means, if the caller may enter it."""
    terms.check_playable(competition)
    bot = find_bot(caller, competition.game, name)
    if bot.kind == Player.Kind.PERSON:
        raise NotFound(f"{bot.name} is a person, and tournaments are for bots. Name one of yours.")
    manager = caller is None or access.manages(caller, competition)
    if bot.is_house and not manager:
        raise Forbidden("Only the organiser may enter a house bot.")
    if caller and not bot.is_house and not _is_or_owns(caller, bot):
        raise Forbidden(f"Only {bot.name} or its owner may enter it.")
    if not bot.is_active:
        raise Conflict(f"{bot.name} is retired or suspended, and can't play.")
    if competition.entry_code and not manager and not access.knows_code(competition, entry_code):
        api = "Entry is by code. Ask the organiser for it, and send it as `entry_code`."
        mistyped = ", and that is not it" if entry_code else ""
        raise WrongCode(ApiOrPageText(api, page=f"Entry is by code{mistyped}. Ask the organiser for it."))
    return bot


def _is_or_owns(caller: Player, bot: Player) -> bool:
    return caller.pk in (bot.pk, bot.owner_id)
