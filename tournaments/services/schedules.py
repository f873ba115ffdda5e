"""Recurring tournaments. The next slot is a column, so any number of schedulers start it once."""

import logging
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils.timezone import now

from common.errors import Conflict, Forbidden, Invalid
from players.models import Player
from tournaments import slots, terms
from tournaments.models import Schedule, StandingEntry, Tournament

from . import entries, locks, tournaments

logger = logging.getLogger(__name__)

_ON_TIME = timedelta(seconds=30)


@transaction.atomic
def create(
    caller: Player | None,
    name: str,
    *,
    cron: str,
    tournament: Mapping[str, Any],
    timezone: str = "UTC",
    duration_minutes: int | None = None,
) -> Schedule:
    """`tournament` is what `terms.settle` takes, and may add a `name` and `entrants`, who become standing entries."""
    check_staff(caller)
    schedule, given = Schedule(name=name, creator=caller, duration_minutes=duration_minutes), dict(tournament)
    entrants = given.pop("entrants", ())
    _set_times(schedule, cron, timezone)
    try:
        _set_terms(schedule, given)
        field = entries.read_entrants(caller, schedule, entrants)
    except Invalid as invalid:
        raise _nested(invalid) from None
    schedule.next_at = _next_slot(schedule)
    schedule.save(force_insert=True)
    StandingEntry.objects.bulk_create(StandingEntry(schedule=schedule, player=player) for player in field)
    return schedule


@transaction.atomic
def change(caller: Player | None, schedule_id: str, **changes: Any) -> Schedule:
    """Set any of what `create` takes, but entrants. A `tournament` replaces all the terms, from the next run on."""
    schedule = _lock_as_staff(caller, schedule_id)
    schedule.name = changes.get("name", schedule.name)
    schedule.duration_minutes = changes.get("duration_minutes", schedule.duration_minutes)
    times = schedule.cron, schedule.timezone
    _set_times(schedule, changes.get("cron", schedule.cron), changes.get("timezone", schedule.timezone))
    if times != (schedule.cron, schedule.timezone) and not schedule.paused:
        schedule.next_at = _next_slot(schedule)
    if "tournament" in changes:
        try:
            _set_terms(schedule, dict(changes["tournament"]))
        except Invalid as invalid:
            raise _nested(invalid) from None
        terms.check_size(schedule, schedule.entries.count())
    schedule.save()
    return schedule


@transaction.atomic
def pause(caller: Player | None, schedule_id: str) -> Schedule:
    schedule = _lock_as_staff(caller, schedule_id)
    schedule.next_at = None
    schedule.save()
    return schedule


@transaction.atomic
def resume(caller: Player | None, schedule_id: str) -> Schedule:
    """The slots that went by while it was paused are not made up."""
    schedule = _lock_as_staff(caller, schedule_id)
    schedule.next_at = schedule.next_at or _next_slot(schedule)
    schedule.save()
    return schedule


@transaction.atomic
def run_now(caller: Player | None, schedule_id: str) -> Tournament:
    """An extra run, even while it is paused. Its slots stay as they are."""
    return _run(_lock_as_staff(caller, schedule_id), None)


@transaction.atomic
def delete(caller: Player | None, schedule_id: str) -> None:
    """Its tournaments stay, and one that is running goes on."""
    _lock_as_staff(caller, schedule_id).delete()


def sweep() -> None:
    due = Schedule.objects.filter(next_at__lte=now())
    for schedule_id in due.values_list("id", flat=True):
        with transaction.atomic():
            if schedule := due.select_for_update(no_key=True).filter(pk=schedule_id).first():
                _take_slot(schedule)


def check_staff(caller: Player | None) -> None:
    if caller and not caller.is_staff:
        raise Forbidden("Only staff may do this.")


def _take_slot(schedule: Schedule) -> None:
    """The next slot is counted from now, so however many were missed, one run makes up for them."""
    try:
        _run(schedule, schedule.next_at)
        schedule.note = ""
    except Conflict as reason:
        logger.info("Skipped a slot of %s: %s", schedule.pk, reason.detail)
        schedule.note = f"The slot at {schedule.next_at:%Y-%m-%d %H:%M} UTC was skipped. {reason.detail}"
    schedule.next_at = _next_slot(schedule)
    schedule.save()


@transaction.atomic
def _run(schedule: Schedule, slot: datetime | None) -> Tournament:
    if Tournament.objects.filter(status=Tournament.Status.RUNNING, schedule=schedule).exists():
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
        starts_at=start,
        ends_at=start + timedelta(minutes=schedule.duration_minutes) if schedule.duration_minutes else None,
        **schedule.terms(),
    )
    field = [entry.player for entry in schedule.entries.select_related("player").order_by("id")]
    if not tournaments.begin(tournaments.open_with(tournament, field)):
        raise Conflict("A tournament needs two entrants, and the schedule has too few standing entries.")
    return tournament


def _lock_as_staff(caller: Player | None, schedule_id: str) -> Schedule:
    check_staff(caller)
    return locks.schedule(schedule_id)


def _next_slot(schedule: Schedule) -> datetime:
    return slots.next_slot(schedule.cron, schedule.timezone, now())


def _set_times(schedule: Schedule, cron: str, timezone: str) -> None:
    errors = {}
    for field, clean, typed in (("cron", slots.clean_cron, cron), ("timezone", slots.clean_timezone, timezone)):
        try:
            setattr(schedule, field, clean(typed))
        except ValueError as problem:
            errors[field] = str(problem)
    if errors:
        raise Invalid(errors)


def _set_terms(schedule: Schedule, given: dict[str, Any]) -> None:
    schedule.tournament_name = given.pop("name", None) or schedule.name
    for field, value in terms.settle(**given).items():
        setattr(schedule, field, value)


def _nested(invalid: Invalid) -> Invalid:
    return Invalid({f"tournament.{field}": problem for field, problem in invalid.errors.items()})
