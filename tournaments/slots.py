"""The times that a cron line names in a time zone."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache, partial
from zoneinfo import ZoneInfo, available_timezones

from celery.schedules import crontab_parser
from cronsim import CronSim, CronSimError

SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_FIELDS = (crontab_parser(60), crontab_parser(24), crontab_parser(31, 1), crontab_parser(12, 1), crontab_parser(7))
_RANGE = re.compile(r"(?<![^,])(\w{1,3})-(\w{1,3})(?:/([1-9]\d?))?(?![^,])", re.ASCII)


def clean_cron(typed: str) -> str:
    """The line in its plain form. Raises ValueError unless it has five valid fields and names a time to come."""
    cron = SHORTHANDS.get(typed.strip().lower()) or " ".join(typed.split())
    if len(cron.split()) != 5:
        raise ValueError('A cron line has five fields (minute, hour, day, month, weekday), as in "0 18 * * fri".')
    try:
        next(CronSim(_unwrapped(cron), datetime.now(UTC)))
    except CronSimError as error:
        raise ValueError(f"{error} in the cron line.") from None
    except StopIteration:
        raise ValueError("That cron line names no future time.") from None
    return cron


def clean_timezone(typed: str) -> str:
    """The zone's proper name, however it was typed. Raises ValueError if there is none."""
    try:
        return _zones()["_".join(typed.lower().split())]
    except KeyError:
        raise ValueError('That is not a time zone. Give a name such as "Europe/Paris" or "UTC".') from None


def describe(cron: str) -> str:
    return CronSim(_unwrapped(cron), datetime.now(UTC)).explain()


def next_slot(cron: str, timezone: str, after: datetime) -> datetime:
    """The first slot later than `after`, in UTC.

    A fixed time of day comes once a day: at the change if the clocks skip it, and the first time if they repeat it.
    """
    slots = (slot.astimezone(UTC) for slot in CronSim(_unwrapped(cron), after.astimezone(ZoneInfo(timezone))))
    # In a repeated hour, the next local time can be one that has passed.
    return next(slot for slot in slots if slot > after)


def _unwrapped(cron: str) -> str:
    """cronsim refuses a range that wraps, as `sat-sun` and `22-2` do, so Celery's parser lists its values."""
    fields = cron.lower().split()
    fields[4] = re.sub(r"\b7-(?!7)", "0-", fields[4])  # Celery knows Sunday only as 0
    return " ".join(_RANGE.sub(partial(_listed, parser), field) for parser, field in zip(_FIELDS, fields, strict=True))


def _listed(parser: crontab_parser, typed: re.Match[str]) -> str:
    with suppress(ValueError):  # cronsim will say what is wrong
        if (first := min(parser.parse(typed[1]))) > min(parser.parse(typed[2])):
            # The start stays as it was typed, so that cronsim refuses a weekday's name among the months.
            return ",".join([typed[1], *map(str, sorted(parser.parse(typed[0]) - {first}))])
    return typed[0]


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones() - {"localtime"}}
