"""Entering and withdrawing bots, in a tournament or in all of a schedule's."""

import secrets
from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from cardhall.bots import house_bots
from common.enqueue import enqueue_on_commit
from common.errors import Conflict, Forbidden, Invalid, NotFound
from players import names
from players import selectors as players
from players.models import Player
from tournaments import selectors, terms
from tournaments.models import Entry, Schedule, StandingEntry, Tournament

from . import locks

Event = Tournament | Schedule


def read_entrants(caller: Player | None, event: Event, typed: Sequence[str]) -> list[Player]:
    """The first entrants of a new tournament or schedule."""
    field: list[Player] = []
    errors = {}
    for place, name in enumerate(typed):
        try:
            bot = _admit(caller, event, name, event.entry_code)
            if bot in field:
                raise Conflict(f"{bot.name} is named twice. To compare two versions, register each as a bot.")
            field.append(bot)
        except (NotFound, Conflict) as problem:
            errors[f"entrants.{place}"] = problem.detail
    if event.max_entrants and len(typed) > event.max_entrants:
        errors["entrants"] = f"There is room for {event.max_entrants} entrants, not {len(typed)}."
    if errors:
        raise Invalid(errors)
    terms.check_size(event, len(field))
    return field


@transaction.atomic
def enter(caller: Player | None, tournament_id: str, bot: str, entry_code: str | None = None) -> Entry:
    """Entering again changes nothing."""
    tournament = locks.tournament(tournament_id)
    player = _admit(caller, tournament, bot, entry_code)
    if entry := tournament.entries.filter(player=player, withdrawn=False).first():
        return entry
    if tournament.status != Tournament.Status.OPEN:
        raise Conflict(f"This tournament is {tournament.status}, so it takes no more entries.")
    tournament.entrant_count += 1
    terms.check_size(tournament, tournament.entrant_count)
    tournament.save()
    return tournament.entries.create(player=player)


@transaction.atomic
def withdraw(caller: Player | None, tournament_id: str, bot: str) -> None:
    """Once it runs, the bot keeps its results and the matches that it has been dealt, and loses the rest."""
    tournament = locks.tournament(tournament_id)
    entry = tournament.entries.filter(player=_leaver(caller, tournament, bot))
    if tournament.over:
        raise Conflict(f"This tournament is {tournament.status}, so there is nothing to withdraw from.")
    if tournament.running:
        entry.update(withdrawn=True)
        tournament.due_at = timezone.now()
        enqueue_on_commit("tournaments.advance", tournament.game)
    else:
        tournament.entrant_count -= entry.delete()[0]
    tournament.save()


@transaction.atomic
def enter_schedule(caller: Player | None, schedule_id: str, bot: str, entry_code: str | None = None) -> StandingEntry:
    """Enter a bot in each tournament that the schedule starts from now on."""
    schedule = locks.schedule(schedule_id)
    entry, new = schedule.entries.get_or_create(player=_admit(caller, schedule, bot, entry_code))
    if new:
        terms.check_size(schedule, schedule.entries.count())
    return entry


@transaction.atomic
def withdraw_from_schedule(caller: Player | None, schedule_id: str, bot: str) -> None:
    schedule = locks.schedule(schedule_id)
    schedule.entries.filter(player=_leaver(caller, schedule, bot)).delete()


def withdraw_everywhere(player: Player) -> None:
    """For a player that will make no more moves. One that is only suspended keeps its standing entries."""
    if player.retired_at:
        player.standing_entries.all().delete()
    live = player.entries.filter(tournament__status__in=Tournament.LIVE)
    for tournament_id in live.values_list("tournament", flat=True):
        with transaction.atomic():
            if not locks.tournament(tournament_id).over:
                withdraw(None, tournament_id, player.name)


def _admit(caller: Player | None, event: Event, name: str, entry_code: str | None) -> Player:
    known = house_bots(event.game)
    if names.handle(name).startswith(names.HOUSE_PREFIX) and names.handle(name) not in known:
        raise NotFound(f"No such house bot. This game has: {', '.join(known)}.")
    bot = players.get(name, caller)
    if bot.kind == Player.Kind.PERSON:
        raise NotFound(f"{bot.name} is a person, and tournaments are for bots. Name one of yours.")
    manager = caller is None or selectors.manages(caller, event)
    if bot.is_house and not manager:
        raise Forbidden("Only the organiser may enter a house bot.")
    if caller and not bot.is_house and not _answers_for(caller, bot):
        raise Forbidden(f"Only {bot.name} or its owner may enter it.")
    if not bot.is_active:
        raise Conflict(f"{bot.name} is retired or suspended, and can't play.")
    typed, wanted = ("".join(code.split()).casefold().encode() for code in (entry_code or "", event.entry_code))
    if wanted and not manager and not secrets.compare_digest(typed, wanted):
        raise Forbidden("Entry is by code. Ask the organiser for it, and send it as `entry_code`.")
    return bot


def _leaver(caller: Player | None, event: Event, name: str) -> Player:
    bot = players.get(name, caller)
    if caller and not (_answers_for(caller, bot) or selectors.manages(caller, event)):
        raise Forbidden(f"Only {bot.name}, its owner or the organiser may withdraw it.")
    if not event.entries.filter(player=bot).exists():
        raise NotFound(f"{bot.name} is not entered.")
    return bot


def _answers_for(caller: Player, bot: Player) -> bool:
    return caller.pk in (bot.pk, bot.owner_id)
