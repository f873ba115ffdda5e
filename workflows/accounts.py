"""Closing an account, retiring a bot, suspending and reinstating."""

from functools import partial

from django.db import transaction
from django.db.models import QuerySet

from common.errors import Conflict, Forbidden
from games.services import player_changes, webhook_schedule
from hosting.services import versions
from players.models import Player
from players.services import accounts, guests, staff_log
from tournaments.models import Entry
from tournaments.services import entries, kept_code, schedules, tournaments

set_hosted = versions.set_hosted


@transaction.atomic
def close_account(person: Player) -> None:
    """Remove a person's login, keys, name and code, and retire its bots and guests. Others' results stay whole."""
    if person.kind != Player.Kind.PERSON:
        raise Forbidden("A bot is retired by its owner, with DELETE /api/v1/bots/NAME.")
    kept_code.keep(Entry.objects.filter(player__owner=person, tournament__hosted_only=True))
    for bot in person.bots.filter(retired_at=None):
        retire(bot)
    accounts.anonymise(person)
    retire(person)
    kept_code.delete_the_rest(person)
    remove_guests(guests.of(person))
    transaction.on_commit(partial(tournaments.cancel_open_ones_of, person), robust=True)


@transaction.atomic
def retire(player: Player) -> None:
    """End a player's play for good. Its history stays."""
    accounts.mark_retired(player)
    _leave_play(player)
    player_changes.copy_to_seats(player)


@transaction.atomic
def remove_guests(which: QuerySet[Player]) -> None:
    """They resign their matches, and lose their keys and display names. Their results stay."""
    have_played = list(which.filter(seats__isnull=False).distinct().values_list("pk", flat=True))
    guests.mark_retired(which)
    for guest in Player.objects.in_bulk(have_played).values():
        player_changes.withdraw(guest)
        player_changes.copy_to_seats(guest)


@transaction.atomic
def suspend(player: Player, caller: Player | None = None) -> str:
    """Stop a player, with its bots and guests, until `reinstate`. `moderation.effects_of_suspending` must agree."""
    if player.is_house:
        raise Conflict("A house bot can't be suspended.")
    accounts.set_suspended(player, True)
    for each in [player, *player.bots.filter(retired_at=None, is_suspended=False)]:
        _leave_play(each)
        player_changes.cancel_tables_of(each)
    for guest in guests.of(player).filter(seats__live=True).distinct():
        player_changes.withdraw(guest)
    return staff_log.record(caller, player, "Suspended the player.")


@transaction.atomic
def reinstate(player: Player, caller: Player | None = None) -> str:
    """Its bots and guests come back too, except those that were suspended in their own right."""
    if player.retired_at:
        raise Conflict(f"{player.name} was retired or deleted, which can't be undone.")
    if (owner := player.owner or player.guest_of) and not owner.is_active:
        raise Conflict(f"Its owner is suspended. Reinstate {owner} first.")
    accounts.set_suspended(player, False)
    for each in [player, *player.bots.filter(is_active=True)]:
        webhook_schedule.start_or_stop(each)
    transaction.on_commit(partial(schedules.resume_those_of, player), robust=True)
    return staff_log.record(caller, player, "Reinstated the player.")


def renamed(player: Player) -> None:
    player_changes.copy_to_seats(player, past_too=True)


def webhook_changed(bot: Player) -> None:
    player_changes.copy_to_seats(bot)
    webhook_schedule.start_or_stop(bot)


def _leave_play(player: Player) -> None:
    player_changes.withdraw(player)
    webhook_schedule.start_or_stop(player)
    # After the commit, because a tournament's lock is taken before a player's.
    for leave in (entries.withdraw_everywhere, schedules.stop_those_of):
        transaction.on_commit(partial(leave, player), robust=True)
