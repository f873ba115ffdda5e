"""Recurring tournaments. The next slot is a column, so any number of schedulers start it once."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from django.db import transaction
from django.utils.timezone import now

from common import limits
from common.errors import Conflict, Invalid, RateLimited, TooLarge
from common.sweeps import run_steps
from players.models import Player
from players.services import accounts, staff_log
from tournaments import slots, terms
from tournaments.models import Entry, Schedule, StandingEntry, Tournament
from tournaments.selectors import access

from . import entries, freezing, opponents, tournaments

logger = logging.getLogger(__name__)

_ON_TIME = timedelta(seconds=30)
_SUSPENDED = "It was paused when its organiser was suspended."


@transaction.atomic
def create(caller: Player | None, *, tournament: Mapping[str, Any], **given: Any) -> Schedule:
    """It takes the API's fields. The `entrants` of its `tournament` become standing entries."""
    schedule = Schedule(creator=caller, official=caller is None or caller.is_staff)
    if caller and not schedule.official:
        accounts.lock_member(caller, "organise tournaments")
        if limits.reached(caller.schedules.filter(official=False).count(), limits.SCHEDULES_PER_PERSON):
            raise TooLarge(f"A person may have {limits.SCHEDULES_PER_PERSON} schedules. Delete one first.")
    wanted = dict(tournament)
    entrants, helpers = wanted.pop("entrants", ()), wanted.pop("organisers", ())
    _set_name_and_times(schedule, given)
    with _errors_under("tournament"):
        _set_terms(caller, schedule, wanted)
        bots = [entry.player for entry in entries.read_entrants(caller, schedule, entrants)]
    schedule.next_at = _next_slot(schedule)
    schedule.save(force_insert=True)
    tournaments.set_organisers(caller, schedule, helpers)
    StandingEntry.objects.bulk_create(StandingEntry(schedule=schedule, player=player) for player in bots)
    staff_log.record(caller, schedule, "Created the schedule.")
    return schedule


@transaction.atomic
def change(caller: Player | None, schedule_id: str, **changes: Any) -> Schedule:
    """Set any of what `create` takes, but entrants. Changes hold from the next run on.

    A `tournament` replaces all the terms, and `tournament_changes` only those that it names.
    """
    schedule = access.check_manages(caller, access.lock(Schedule, schedule_id, caller))
    before = copy(schedule)
    _set_name_and_times(schedule, changes)
    if (before.cron, before.timezone) != (schedule.cron, schedule.timezone) and not schedule.paused:
        schedule.next_at = _next_slot(schedule)
    if "tournament" in changes:
        # Terms that leave `private` out must not publish a private schedule.
        given: dict[str, Any] = {"private": schedule.private} | dict(changes["tournament"])
        if given["private"]:
            given["entry_code"] = given.get("entry_code") or schedule.entry_code
        with _errors_under("tournament"):
            _set_terms(caller, schedule, given)
    if "tournament_changes" in changes:
        given = {"name": schedule.tournament_name} | terms.with_changes(schedule, changes["tournament_changes"])
        with _errors_under("tournament_changes"):
            _set_terms(caller, schedule, given)
    schedule.save()
    staff_log.record_changes(caller, before, schedule)
    return schedule


@transaction.atomic
def pause(caller: Player | None, schedule_id: str) -> Schedule:
    schedule = access.check_manages(caller, access.lock(Schedule, schedule_id, caller))
    schedule.next_at, schedule.note = None, ""
    schedule.save()
    staff_log.record(caller, schedule, "Paused the schedule.")
    return schedule


@transaction.atomic
def resume(caller: Player | None, schedule_id: str) -> Schedule:
    """The slots that went by while it was paused are not made up."""
    schedule = access.check_manages(caller, access.lock(Schedule, schedule_id, caller))
    if schedule.paused:
        schedule.next_at, schedule.note = _next_slot(schedule), ""
        staff_log.record(caller, schedule, "Resumed the schedule.")
    schedule.save()
    return schedule


@transaction.atomic
def run_now(caller: Player | None, schedule_id: str) -> Tournament:
    """An extra run, even while it is paused. Its slots stay as they are."""
    schedule = access.check_manages(caller, access.lock(Schedule, schedule_id, caller))
    run = _run(schedule, None)
    staff_log.record(caller, schedule, f"Started tournament {run.pk}.")
    return run


@transaction.atomic
def delete(caller: Player | None, schedule_id: str) -> None:
    """Its tournaments stay, and one that is running goes on."""
    schedule = access.check_manages(caller, access.lock(Schedule, schedule_id, caller))
    staff_log.record(caller, schedule, "Deleted the schedule.")
    schedule.delete()


def sweep() -> None:
    due = Schedule.objects.filter(next_at__lte=now()).values_list("id", flat=True)
    run_steps(*(partial(_take_slot_if_due, schedule_id) for schedule_id in due))


def stop_those_of(organiser: Player) -> None:
    """A deleted organiser's schedules are deleted, and a suspended one's are paused. Official ones go on."""
    own = organiser.schedules.filter(official=False)
    if organiser.retired_at:
        own.delete()
    else:
        own.exclude(next_at=None).update(next_at=None, note=_SUSPENDED)


def resume_those_of(organiser: Player) -> None:
    """Only those that the suspension paused."""
    for schedule_id in organiser.schedules.filter(next_at=None, note=_SUSPENDED).values_list("id", flat=True):
        resume(None, schedule_id)


@transaction.atomic
def _take_slot_if_due(schedule_id: str) -> None:
    """The next slot is counted from now, so however many were missed, one run makes up for them."""
    schedule = Schedule.objects.select_for_update(no_key=True).filter(pk=schedule_id, next_at__lte=now()).first()
    if schedule is None:
        return
    try:
        _run(schedule, schedule.next_at)
        schedule.note = ""
    except (Conflict, RateLimited) as reason:
        logger.info("Skipped a slot of %s: %s", schedule.pk, reason.detail)
        schedule.note = f"The slot at {schedule.next_at:%Y-%m-%d %H:%M} UTC was skipped. {reason.detail}"[:200]
    schedule.next_at = _next_slot(schedule)
    schedule.save()


@transaction.atomic
def _run(schedule: Schedule, slot: datetime | None) -> Tournament:
    terms.check_playable(schedule)
    if Tournament.objects.filter(status__in=Tournament.LIVE, schedule=schedule).exists():
        raise Conflict("The schedule's last tournament is still running.")
    if slot and schedule.tournaments.filter(slot=slot).exists():  # the wall clock was set back
        raise Conflict("It has been run already.")
    # A run that is on time counts from its slot, so that it can last exactly until the next.
    start = slot if slot and now() - slot < _ON_TIME else now()
    tournament = Tournament(
        name=schedule.tournament_name,
        creator=schedule.creator,
        schedule=schedule,
        slot=slot,
        timezone=schedule.timezone,
        starts_at=start,
        ends_at=start + timedelta(minutes=schedule.duration_minutes) if schedule.duration_minutes else None,
        **schedule.terms(),
    )
    tournament.seed = terms.seed_for(tournament, None)
    standing = schedule.entries.filter(player__is_active=True).select_related("player").order_by("id")
    reasons = {entry.player: entries.why_not(schedule, entry.player) for entry in standing}
    bots = [bot for bot, reason in reasons.items() if not reason]
    tournament.left_out = {bot.name: reason for bot, reason in reasons.items() if reason}
    if len(bots) < schedule.fewest_entrants:
        raise Conflict(f"{terms.entrants_needed(schedule)}, and too few of the standing entries can play.")
    if schedule.creator and not schedule.official:
        tournaments.check_quota(schedule.creator)
    tournaments.open_with(tournament, [Entry(player=bot) for bot in bots]).organisers.set(schedule.organisers.all())
    # While an upload is being checked, the run stays open, and the runner starts it.
    if freezing.is_settled(tournament) and not tournaments.begin(tournament):
        raise Conflict("An entrant left just as the tournament was starting.")
    return tournament


def _next_slot(schedule: Schedule) -> datetime:
    return slots.next_slot(schedule.cron, schedule.timezone, now())


def _set_name_and_times(schedule: Schedule, given: Mapping[str, Any]) -> None:
    if schedule.tournament_name == schedule.name:
        schedule.tournament_name = given.get("name", schedule.name)
    schedule.name = given.get("name", schedule.name)
    schedule.duration_minutes = given.get("duration_minutes", schedule.duration_minutes)
    errors = {}
    for field, clean in (("cron", slots.clean_cron), ("timezone", slots.clean_timezone)):
        try:
            setattr(schedule, field, clean(given.get(field, getattr(schedule, field))))
        except ValueError as problem:
            errors[field] = str(problem)
    if errors:
        raise Invalid(errors)


def _set_terms(caller: Player | None, schedule: Schedule, given: dict[str, Any]) -> None:
    before = copy(schedule)
    if "organisers" in given:
        tournaments.set_organisers(caller, schedule, given.pop("organisers"))
    schedule.tournament_name = given.pop("name", None) or schedule.name
    schedule.set_terms(terms.validate(**given))
    opponents.check(caller, schedule, before.opponents)
    entries.check_entries_fit(schedule, was_hosted_only=before.hosted_only)


@contextmanager
def _errors_under(prefix: str) -> Iterator[None]:
    try:
        yield
    except Invalid as invalid:
        raise Invalid({f"{prefix}.{field}": problem for field, problem in invalid.errors.items()}) from None
