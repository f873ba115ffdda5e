"""Creating, changing, starting and closing a tournament."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils.timezone import now

from common import limits, rates
from common.enqueue import enqueue_on_commit
from common.errors import Conflict, Forbidden, Invalid, RateLimited
from games.services.opening import lock_players
from players.models import Player
from ratings.models import Rating
from ratings.models.ratings import FIRST_RATING
from tournaments import selectors, terms
from tournaments.models import Entry, Pairing, Tournament

from . import entries, finals, freezing, locks

Status = Tournament.Status


@transaction.atomic
def create(
    caller: Player,
    name: str,
    game: str,
    format: str,
    *,
    entrants: Sequence[str] = (),
    entries_close_at: datetime | None = None,
    starts_at: datetime | None = None,
    ends_at: datetime | None = None,
    timezone: str = "UTC",
    qualify: Mapping[str, Any] | None = None,
    **given: Any,
) -> Tournament:
    """`given` is what `terms.validate` takes. `entrants` names the caller's own bots and house bots."""
    check_may_organise(caller)
    tournament = Tournament(name=name, creator=caller, starts_at=starts_at, ends_at=ends_at, timezone=timezone)
    tournament.entries_close_at = entries_close_at
    finals.set_qualifier(tournament, qualify)
    if qualifier := tournament.qualify_from:
        given = {"private": qualifier.private, "hosted_only": qualifier.hosted_only} | given
    tournament.set_terms(terms.validate(game, format, **given))
    _check_end_time(tournament)
    if tournament.past_deadline and not entrants:
        raise Invalid({"entries_close_at": "That time has passed, so no one could enter."})
    finals.check(tournament, len(entrants))
    lock_players([caller.pk])
    first = entries.read_entrants(caller, tournament, entrants)
    if not caller.is_staff:
        check_quota(caller)
    return open_with(tournament, first)


@transaction.atomic
def duel_versions(caller: Player, bot: str, game: str, first: int, second: int) -> Tournament:
    """Start a duel that tests whether one version of a hosted bot is stronger than another."""
    if first == second:
        raise Conflict("Choose two different versions.")
    name = f"{bot[:40]}: version {first} against {second}"
    duel = create(caller, name, game, Tournament.Format.DUEL, entrants=[f"{bot}@{first}", f"{bot}@{second}"])
    return start(caller, duel.pk)


def open_with(tournament: Tournament, first: Sequence[Entry]) -> Tournament:
    """Save a new tournament and its first entries."""
    tournament.entrant_count, tournament.due_at = len(first), _first_due_at(tournament)
    tournament.save(force_insert=True)
    in_use = freezing.versions_in_use([entry.player for entry in first])
    for entry in first:
        entry.tournament = tournament
        entry.set_version(entry.hosted_version or in_use.get(entry.player_id))
    Entry.objects.bulk_create(first)
    return tournament


@transaction.atomic
def change(caller: Player | None, tournament_id: str, **changes: Any) -> Tournament:
    """Set any of what `create` takes, but entrants."""
    tournament = _lock_as_manager(caller, tournament_id)
    if not tournament.open:
        raise Conflict(f"This tournament is {tournament.status}. Terms can be changed only until the start.")
    was_hosted_only, old_deadline = tournament.hosted_only, tournament.entries_close_at
    for name in ("name", "timezone", *Tournament.TIMES):
        setattr(tournament, name, changes.pop(name, getattr(tournament, name)))
    if "qualify" in changes:
        finals.set_qualifier(tournament, changes.pop("qualify"))
        if tournament.qualify_from and tournament.qualify_from.private:
            changes.setdefault("private", True)
    tournament.set_terms(terms.validate(**terms.with_changes(tournament, changes)))
    _check_end_time(tournament)
    finals.check(tournament, tournament.entrant_count)
    entries.check_entries_fit(tournament, was_hosted_only=was_hosted_only)
    if tournament.entries_close_at != old_deadline:
        freezing.follow_deadline(tournament, old_deadline)
    tournament.due_at = _first_due_at(tournament)
    tournament.save()
    return tournament


@transaction.atomic
def start(caller: Player | None, tournament_id: str) -> Tournament:
    """Starting one that runs changes nothing."""
    tournament = _lock_as_manager(caller, tournament_id)
    if tournament.over:
        raise Conflict(f"This tournament is {tournament.status}. Create a new one.")
    if tournament.running:
        return tournament
    terms.check_playable(tournament)
    if tournament.qualify_from and not finals.is_decided(tournament.qualify_from):
        raise Conflict("This final can't start until the tournament that its entrants come from has finished.")
    if freezing.awaits_checks(tournament):
        raise Conflict("An upload from just before the deadline is still being checked. Try again in a minute.")
    if not begin(tournament):
        raise Conflict("A tournament needs two entrants to start. Enter more bots first.")
    return tournament


@transaction.atomic
def cancel(caller: Player | None, tournament_id: str) -> Tournament:
    """Matches that are already dealt finish and count, so cancelling avoids no loss."""
    tournament = _lock_as_manager(caller, tournament_id)
    if tournament.status == Status.FINISHED:
        raise Conflict("This tournament has finished, so it can't be cancelled.")
    if not tournament.over:
        close(tournament, Status.CANCELLED)
    return tournament


def cancel_open_ones_of(organiser: Player) -> None:
    """For an organiser who is deleted or suspended. Those that are running, and so need no one, go on."""
    for tournament_id in organiser.tournaments.filter(status=Status.OPEN).values_list("id", flat=True):
        with transaction.atomic():
            if (tournament := locks.tournament(tournament_id)).open:
                close(tournament, Status.CANCELLED, "Its organiser's account was closed.")


def begin(tournament: Tournament) -> bool:
    """Seed a locked, open tournament and set it running. False if it has too few entrants."""
    if tournament.qualify_from:
        finals.enter_qualifiers(tournament, tournament.qualify_from)
    playing = list(tournament.entries.filter(player__is_active=True).select_related("player").order_by("id"))
    if len(playing) < 2:
        return False
    tournament.entries.exclude(pk__in=[entry.pk for entry in playing]).delete()
    # A duel's first entrant is the one on trial, and a final's entrants are in the order that they qualified.
    if tournament.format != Tournament.Format.DUEL and not tournament.qualify_from:
        rated = Rating.objects.filter(game=tournament.game, player__in=[entry.player_id for entry in playing])
        ratings = dict(rated.values_list("player", "rating"))
        playing.sort(key=lambda entry: -ratings.get(entry.player_id, FIRST_RATING))
    for seed, entry in enumerate(playing):
        entry.seed, entry.version = seed, entry.version if entry.hosted_version_id else entry.player.version
    Entry.objects.bulk_update(playing, ["seed", "version"])
    if tournament.rated and selectors.no_table_is_rated(tournament, [entry.player for entry in playing]):
        tournament.rated, tournament.unrated_reason = False, "Every table seats two bots of one owner."
    tournament.status, tournament.entrant_count = Status.RUNNING, len(playing)
    tournament.started_at = tournament.due_at = now()
    tournament.save()
    enqueue_on_commit("workflows.count", tournament.game)
    return True


def close(tournament: Tournament, status: Status, note: str = "") -> None:
    """End a locked tournament, drop the matches that have not been dealt, and wake its finals."""
    tournament.paired -= tournament.pairings.filter(status=Pairing.Status.PENDING).delete()[0]
    tournament.status, tournament.note, tournament.ended_at, tournament.due_at = status, note, now(), None
    tournament.save()
    if tournament.finals.filter(status=Status.OPEN).update(due_at=now()):
        enqueue_on_commit("workflows.count", tournament.game)


def check_may_organise(caller: Player) -> None:
    if caller.kind != Player.Kind.PERSON or caller.is_guest:
        raise Forbidden("Only a person who has signed up can organise tournaments. Use that person's key.")


def check_quota(person: Player) -> None:
    lock_players([person.pk])
    if limits.reached(person.tournaments.filter(status__in=Tournament.LIVE).count(), limits.LIVE_TOURNAMENTS):
        most = f"A person may have {limits.LIVE_TOURNAMENTS} tournaments open or running."
        raise RateLimited(f"{most} Cancel one, or wait for one to finish.", 60)
    rates.spend(limits.NEW_TOURNAMENTS, person.pk)


def _first_due_at(tournament: Tournament) -> datetime | None:
    """A final is looked at straight away, since its qualifier may be over already."""
    return now() if tournament.qualify_from_id else tournament.starts_at or tournament.ends_at


def _check_end_time(tournament: Tournament) -> None:
    if tournament.ends_at and tournament.ends_at <= max(now(), tournament.starts_at or now()):
        raise Invalid({"ends_at": "It must be in the future, and after the start."})


def _lock_as_manager(caller: Player | None, tournament_id: str) -> Tournament:
    tournament = locks.tournament(tournament_id, caller)
    if caller and not selectors.manages(caller, tournament):
        raise Forbidden("Only the tournament's organiser, or staff, may do this.")
    return tournament
