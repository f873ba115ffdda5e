"""A tournament's life: created, started, and closed."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from common import limits, rates
from common.enqueue import enqueue_on_commit
from common.errors import Conflict, Forbidden, Invalid, RateLimited
from games.services.opening import lock_players
from players.models import Player
from ratings.models import Rating
from ratings.models.ratings import FIRST_RATING
from tournaments import selectors, terms
from tournaments.models import Entry, Pairing, Tournament

from . import entries, locks

Status = Tournament.Status


@transaction.atomic
def create(
    caller: Player,
    name: str,
    game: str,
    format: str,
    *,
    entrants: Sequence[str] = (),
    starts_at: datetime | None = None,
    ends_at: datetime | None = None,
    **given: Any,
) -> Tournament:
    """`given` is what `terms.settle` takes. `entrants` names the caller's own bots and house bots."""
    if caller.kind != Player.Kind.PERSON or caller.is_guest:
        raise Forbidden("Only a person who has signed up can create a tournament. Use that person's key.")
    settled = terms.settle(game, format, **given)
    if ends_at and ends_at <= max(timezone.now(), starts_at or timezone.now()):
        raise Invalid({"ends_at": "It must be in the future, and after `starts_at`."})
    tournament = Tournament(name=name, creator=caller, starts_at=starts_at, ends_at=ends_at, **settled)
    field = entries.read_entrants(caller, tournament, entrants)
    if not caller.is_staff:
        _check_quota(caller)
    return open_with(tournament, field)


def open_with(tournament: Tournament, field: Sequence[Player]) -> Tournament:
    """Save a new tournament and its first entries."""
    tournament.entrant_count, tournament.due_at = len(field), tournament.starts_at or tournament.ends_at
    tournament.save(force_insert=True)
    Entry.objects.bulk_create(Entry(tournament=tournament, player=player) for player in field)
    return tournament


@transaction.atomic
def start(caller: Player | None, tournament_id: str) -> Tournament:
    """Starting one that runs changes nothing."""
    tournament = _lock_as_manager(caller, tournament_id)
    if tournament.over:
        raise Conflict(f"This tournament is {tournament.status}. Create a new one.")
    if not tournament.running and not begin(tournament):
        raise Conflict("A tournament needs two entrants to start. Enter more bots first.")
    return tournament


@transaction.atomic
def cancel(caller: Player | None, tournament_id: str) -> Tournament:
    """Matches that are already dealt finish and count, so a cancel dodges no loss."""
    tournament = _lock_as_manager(caller, tournament_id)
    if tournament.status == Status.FINISHED:
        raise Conflict("This tournament has finished, so it can't be cancelled.")
    if not tournament.over:
        close(tournament, Status.CANCELLED)
    return tournament


def begin(tournament: Tournament) -> bool:
    """Seed a locked, open tournament and set it running. False if it has too few entrants."""
    field = list(tournament.entries.filter(player__is_active=True).select_related("player").order_by("id"))
    if len(field) < 2:
        return False
    tournament.entries.exclude(pk__in=[entry.pk for entry in field]).delete()
    if tournament.format != Tournament.Format.DUEL:  # whose first entrant is the one on trial
        rated = Rating.objects.filter(game=tournament.game, player__in=[entry.player_id for entry in field])
        ratings = dict(rated.values_list("player", "rating"))
        field.sort(key=lambda entry: -ratings.get(entry.player_id, FIRST_RATING))
    for seed, entry in enumerate(field):
        entry.seed, entry.version = seed, entry.player.version
    Entry.objects.bulk_update(field, ["seed", "version"])
    tournament.status, tournament.entrant_count = Status.RUNNING, len(field)
    tournament.started_at = tournament.due_at = timezone.now()
    tournament.save()
    enqueue_on_commit("tournaments.advance", tournament.game)
    return True


def close(tournament: Tournament, status: Status, note: str = "") -> None:
    """End a locked tournament, and drop the matches that have not been dealt."""
    tournament.paired -= tournament.pairings.filter(status=Pairing.Status.PENDING).delete()[0]
    tournament.status, tournament.note, tournament.ended_at, tournament.due_at = status, note, timezone.now(), None
    tournament.save()


def _lock_as_manager(caller: Player | None, tournament_id: str) -> Tournament:
    tournament = locks.tournament(tournament_id)
    if caller and not selectors.manages(caller, tournament):
        raise Forbidden("Only the tournament's creator, or staff, may do this.")
    return tournament


def _check_quota(person: Player) -> None:
    lock_players([person.pk])
    if limits.reached(person.tournaments.filter(status__in=Tournament.LIVE).count(), limits.LIVE_TOURNAMENTS):
        most = f"A person may have {limits.LIVE_TOURNAMENTS} tournaments open or running."
        raise RateLimited(f"{most} Cancel one, or wait for one to finish.", 60)
    rates.spend(limits.NEW_TOURNAMENTS, person.pk)
