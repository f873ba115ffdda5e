"""Creating, changing, starting and closing a tournament."""

from collections.abc import Sequence
from copy import copy
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.template.defaultfilters import pluralize
from django.utils.timezone import now

from cardhall.gauntlet import new_seed
from common import limits, rates
from common.confirmations import Confirmation
from common.enqueue import enqueue_on_commit
from common.errors import Conflict, Forbidden, Invalid, RateLimited
from games.services.opening import lock_players
from players import selectors as players
from players.models import Player
from players.services import accounts, staff_log
from ratings.models import FIRST_RATING, Rating
from tournaments import forecast, terms
from tournaments.models import Competition, Entry, Pairing, Tournament
from tournaments.selectors import access, lists
from tournaments.selectors.rated import no_table_is_rated

from . import entries, finals, freezing, gauntlets, kept_code, opponents

Status = Tournament.Status
# A form's times are in whole minutes, and a client's clock may be a little slow.
_STILL_NOW = timedelta(minutes=2)


@transaction.atomic
def create(caller: Player, name: str, game: str, format: str, **given: Any) -> Tournament:
    """`given` has the rest of the API's fields. Its `entrants` are the caller's own bots and house bots."""
    accounts.lock_member(caller, "organise tournaments")
    tournament = Tournament(name=name, creator=caller)
    entrants, helpers, seed = given.pop("entrants", ()), given.pop("organisers", ()), given.pop("seed", None)
    _set_times(tournament, given)
    if freezing.is_past(tournament.entries_close_at) and not entrants:
        raise Invalid({"entries_close_at": "That time has passed, so no one could enter."})
    finals.set_qualifier(tournament, given.pop("qualify", None))
    if qualifier := tournament.qualify_from:
        given = {"private": qualifier.private, "hosted_only": qualifier.hosted_only} | given
    tournament.set_terms(terms.validate(game=game, format=format, **given))
    tournament.seed = terms.seed_for(tournament, seed)
    opponents.check(caller, tournament)
    finals.check(tournament, len(entrants))
    first = entries.read_entrants(caller, tournament, entrants)
    if not caller.is_staff:
        check_quota(caller)
    set_organisers(caller, open_with(tournament, first), helpers)
    staff_log.record(caller, tournament, "Created the tournament.")
    return tournament


@transaction.atomic
def duel_versions(caller: Player, bot: str, game: str, first: int, second: int) -> Tournament:
    """Start a duel that tests whether one version of a hosted bot is stronger than another."""
    if first == second:
        raise Conflict("Choose two different versions.")
    name = f"{bot[:40]}: version {first} against {second}"
    duel = create(caller, name, game, Tournament.Format.DUEL, entrants=[f"{bot}@{first}", f"{bot}@{second}"])
    return start(caller, duel.pk)


def open_with(tournament: Tournament, first: Sequence[Entry]) -> Tournament:
    """Save a new tournament and its first entries. The next sweep works out when it is due."""
    tournament.entrant_count, tournament.due_at = len(first), now()
    tournament.save(force_insert=True)
    for entry in first:
        entry.tournament = tournament
        entry.set_version(entry.hosted_version)
    Entry.objects.bulk_create(first)
    freezing.follow_terms(tournament)
    return tournament


@transaction.atomic
def change(caller: Player | None, tournament_id: str, **changes: Any) -> Tournament:
    """Set any of what `create` takes, but entrants."""
    tournament = access.check_manages(caller, access.lock(Tournament, tournament_id, caller))
    before = copy(tournament)
    if "organisers" in changes:
        set_organisers(caller, tournament, changes.pop("organisers"))
        if not changes:  # this much can change after the start
            return tournament
    if not tournament.open:
        raise Conflict(f"This tournament is {tournament.status}. Terms can be changed only until the start.")
    tournament.name = changes.pop("name", tournament.name)
    _set_times(tournament, changes)
    if "qualify" in changes:
        finals.set_qualifier(tournament, changes.pop("qualify"))
        if tournament.qualify_from and tournament.qualify_from.private:
            changes.setdefault("private", True)
    seed_changes, seed = "seed" in changes, changes.pop("seed", None)
    tournament.set_terms(terms.validate(**terms.with_changes(tournament, changes)))
    if seed_changes or tournament.is_gauntlet != bool(tournament.seed):
        tournament.seed = terms.seed_for(tournament, seed)
    opponents.check(caller, tournament, before.opponents)
    finals.check(tournament, tournament.entrant_count)
    entries.check_entries_fit(tournament, was_hosted_only=before.hosted_only)
    freezing.follow_terms(tournament)
    staff_log.record_changes(caller, before, tournament)
    tournament.due_at = now()
    tournament.save()
    return tournament


@transaction.atomic
def start(caller: Player | None, tournament_id: str, confirmed: str | None = None) -> Tournament:
    """Entries close at once. It stays open until their code is all in. Starting one that runs changes nothing."""
    tournament = access.check_manages(caller, access.lock(Tournament, tournament_id, caller))
    if tournament.over:
        raise Conflict(f"This tournament is {tournament.status}. Create a new one.")
    if tournament.running:
        return tournament
    terms.check_playable(tournament)
    if tournament.qualify_from and not finals.is_decided(tournament.qualify_from):
        raise Conflict("This final can't start until the tournament that its entrants come from has finished.")
    if confirmed is not None:
        start_confirmation(caller, tournament).check(confirmed)
    if not freezing.is_settled(tournament):
        tournament.starts_at = tournament.due_at = min(tournament.starts_at or now(), now())
        tournament.save()
    elif not begin(tournament):
        raise Conflict(f"{terms.entrants_needed(tournament)} that can play. Enter more bots first.")
    staff_log.record(caller, tournament, "Started the tournament.")
    return tournament


def start_confirmation(caller: Player | None, tournament: Tournament) -> Confirmation:
    said = []
    if tournament.takes_entries:
        planned = f", and not on {tournament.time_in_words(tournament.deadline)}" if tournament.deadline else ""
        said.append(f"Entries close now{planned}.")
    entered = lists.entries(tournament, with_records=False)
    if not tournament.qualify_from_id:
        said.append(f"{len(entered)} bot{pluralize(len(entered), ' has,s have')} entered.")
    if idle := [entry.name for entry in entered if not _can_play(tournament, entry)]:
        said.append(f"These have no working version yet: {', '.join(idle)}.")
    owners = [entry.player.owner_id for entry in entered if entry.player.owner_id]
    if absent := tournament.students.exclude(owner__in=owners).order_by("name", "id").values_list("name", flat=True):
        who = "; ".join(absent) if access.organises(caller, tournament) else len(absent)
        said.append(f"Students who have not entered: {who}.")
    if last := freezing.last_extension(tournament):
        waits = "Its last matches wait" if tournament.is_gauntlet else "It waits"
        said.append(f"{waits} for an extension that ends on {tournament.time_in_words(last)}.")
    return Confirmation("Start now?", " ".join([*said, "A start can't be undone."]), "Start now")


def cancel_confirmation(tournament: Tournament) -> Confirmation:
    running = "It has started. Matches that have been dealt will finish and count, and no more are dealt."
    warning = "It has not started, so no match will be played." if tournament.open else running
    if finals := tournament.finals.filter(status=Status.OPEN).count():
        warning += f" {finals} final{pluralize(finals, ' that waits for it is,s that wait for it are')} cancelled too."
    return Confirmation("Cancel this tournament?", warning, "Cancel it")


@transaction.atomic
def cancel(caller: Player | None, tournament_id: str, confirmed: str | None = None) -> Tournament:
    """Matches that are already dealt finish and count, so cancelling avoids no loss."""
    tournament = access.check_manages(caller, access.lock(Tournament, tournament_id, caller))
    if tournament.status == Status.FINISHED:
        raise Conflict("This tournament has finished, so it can't be cancelled.")
    if not tournament.over:
        cancel_confirmation(tournament).check(confirmed)
        close(tournament, Status.CANCELLED)
        staff_log.record(caller, tournament, "Cancelled the tournament.")
    return tournament


def cancel_open_ones_of(organiser: Player) -> None:
    """For an organiser whose account is deleted. Those that are running, and so need no one, go on."""
    for tournament_id in organiser.tournaments.filter(status=Status.OPEN).values_list("id", flat=True):
        with transaction.atomic():
            if (tournament := access.lock(Tournament, tournament_id)).open:
                close(tournament, Status.CANCELLED, "Its organiser's account was closed.")


def begin(tournament: Tournament) -> bool:
    """Seed a locked, open tournament and set it running. False if it has too few entrants."""
    if tournament.qualify_from:
        finals.enter_qualifiers(tournament, tournament.qualify_from)
    else:
        freezing.follow_terms(tournament)
    if tournament.is_gauntlet:
        gauntlets.hold_late_entries(tournament)
    active = list(
        tournament.entries.filter(player__is_active=True).select_related("player", "hosted_version").order_by("id")
    )
    playing = [entry for entry in active if entry.held or _can_play(tournament, entry)]
    if len(playing) < tournament.fewest_entrants:
        return False
    _settle_terms(tournament, playing)
    no_version = f"It had no version that passed the check of {tournament.game_title}."
    tournament.left_out |= {entry.name: no_version for entry in active if entry not in playing}
    dropped = tournament.entries.exclude(pk__in=[entry.pk for entry in playing])
    kept_code.keep(dropped)
    dropped.delete()
    # A duel's first entrant is the one on trial, and a final's entrants are in the order that they qualified.
    if tournament.format != Tournament.Format.DUEL and not tournament.qualify_from:
        rated = Rating.objects.filter(game=tournament.game, player__in=[entry.player_id for entry in playing])
        ratings = dict(rated.values_list("player", "rating"))
        playing.sort(key=lambda entry: -ratings.get(entry.player_id, FIRST_RATING))
    for seed, entry in enumerate(playing):
        entry.seed, entry.version = seed, entry.version if entry.hosted_version_id else entry.player.version
    Entry.objects.bulk_update(playing, ["seed", "version"])
    if tournament.rated and no_table_is_rated(tournament, [entry.player for entry in playing]):
        tournament.rated, tournament.unrated_reason = False, "Every table seats two bots of one owner."
    tournament.status, tournament.entrant_count = Status.RUNNING, len(playing)
    tournament.started_at = tournament.due_at = now()
    tournament.save()
    enqueue_on_commit("workflows.count", tournament.game)
    return True


def _settle_terms(tournament: Tournament, playing: Sequence[Entry]) -> None:
    """What depends on who came. Raises Conflict."""
    opponents.freeze(tournament)
    tournament.matches_per_pairing, tournament.note = forecast.matches_per_pairing(tournament, len(playing)), ""
    # A duel shares its deals only between bots that can't remember them.
    forgetful = all(entry.player.is_house or (entry.hosted_version and entry.hosted) for entry in playing)
    if tournament.format == Tournament.Format.DUEL and forgetful:
        tournament.seed = new_seed()


def _can_play(tournament: Tournament, entry: Entry) -> bool:
    if entry.hosted_version:
        return tournament.game in entry.hosted_version.games
    bot = entry.player
    return bot.is_house or not (tournament.hosted_only or entries.why_not(tournament, bot))


def close(tournament: Tournament, status: Status, note: str = "") -> None:
    """End a locked tournament, drop the matches that have not been dealt, and wake its finals."""
    tournament.paired -= tournament.pairings.filter(status=Pairing.Status.PENDING).delete()[0]
    tournament.status, tournament.note, tournament.ended_at, tournament.due_at = status, note, now(), None
    tournament.save()
    if tournament.finals.filter(status=Status.OPEN).update(due_at=now()):
        enqueue_on_commit("workflows.count", tournament.game)


def check_quota(person: Player) -> None:
    lock_players([person.pk])
    if limits.reached(person.tournaments.filter(status__in=Tournament.LIVE).count(), limits.LIVE_TOURNAMENTS):
        most = f"A person may have {limits.LIVE_TOURNAMENTS} tournaments open or running."
        raise RateLimited(f"{most} Cancel one, or wait for one to finish.", 60)
    rates.spend(limits.NEW_TOURNAMENTS, person.pk)


def _set_times(tournament: Tournament, given: dict[str, Any]) -> None:
    """Takes the times and their zone out of `given`."""
    moved = [name for name in Tournament.TIMES if name in given and given[name] != getattr(tournament, name)]
    for name in ("timezone", *Tournament.TIMES):
        setattr(tournament, name, given.pop(name, getattr(tournament, name)))
    if tournament.starts_at and "starts_at" in moved:
        if tournament.starts_at < now() - _STILL_NOW:
            raise Invalid({"starts_at": f"{tournament.time_in_words(tournament.starts_at)} has passed."})
        tournament.starts_at = max(tournament.starts_at, now())
    closes, starts = tournament.entries_close_at, tournament.starts_at
    if closes and starts and starts < closes and {"starts_at", "entries_close_at"}.intersection(moved):
        raise Invalid({"starts_at": f"It can't start before entries close, on {tournament.time_in_words(closes)}."})
    if tournament.ends_at and tournament.ends_at <= max(now(), tournament.starts_at or now()):
        raise Invalid({"ends_at": "It must be in the future, and after the start."})


def set_organisers(caller: Player | None, competition: Competition, names: Sequence[str]) -> None:
    """Only its creator chooses who helps. Staff may not, since organisers read code and class lists."""
    people = {name: players.find(name, caller) for name in names}
    chosen = {person for person in people.values() if person and person.pk != competition.creator_id}
    for name, person in people.items():
        if person is None or person.kind != Player.Kind.PERSON or person.is_guest:
            raise Invalid({"organisers": f"No one who has signed up is named {name!r}."})
    if chosen != set(competition.organisers.all()):
        if caller and caller.pk != competition.creator_id:
            raise Forbidden(f"Only whoever made this {competition.kind} can change its organisers.")
        competition.organisers.set(chosen)
