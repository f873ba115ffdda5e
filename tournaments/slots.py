"""The times that a cron line names in a time zone."""

from datetime import UTC, datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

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


def clean_cron(typed: str) -> str:
    """The line in its plain form. Raises ValueError unless it has five sound fields and names a time to come."""
    cron = SHORTHANDS.get(typed.strip().lower()) or " ".join(typed.split())
    if len(cron.split()) != 5:
        raise ValueError('A cron line has five fields (minute, hour, day, month, weekday), as in "0 18 * * fri".')
    try:
        next(CronSim(cron, datetime.now(UTC)))
    except CronSimError as error:
        raise ValueError(f"{error} in the cron line.") from None
    except StopIteration:
        raise ValueError("That cron line never comes round.") from None
    return cron


def clean_timezone(typed: str) -> str:
    """The zone's proper name, however it was typed. Raises ValueError if there is none."""
    try:
        return _zones()["_".join(typed.lower().split())]
    except KeyError:
        raise ValueError('That is not a time zone. Give a name such as "Europe/Paris" or "UTC".') from None


def describe(cron: str) -> str:
    return CronSim(cron, datetime.now(UTC)).explain()


def next_slot(cron: str, timezone: str, after: datetime) -> datetime:
    """The first slot later than `after`, in UTC.

    A fixed time of day comes once a day: at the change if the clocks skip it, and the first time if they repeat it.
    """
    slots = (slot.astimezone(UTC) for slot in CronSim(cron, after.astimezone(ZoneInfo(timezone))))
    # In a repeated hour, the next time on the wall can be one that has passed.
    return next(slot for slot in slots if slot > after)


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones() - {"localtime"}}
