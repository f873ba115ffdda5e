"""The times that a cron line names in a time zone."""

import re
from datetime import UTC, datetime
from functools import cache, partial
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
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
# For each of the five fields: its values in order, and the other spellings of them.
_CYCLES: dict[int, tuple[range, dict[str, int]]] = {
    0: (range(60), {}),
    1: (range(24), {}),
    2: (range(1, 32), {}),
    3: (range(1, 13), {name: number for number, name in enumerate(_MONTHS, 1)}),
    4: (range(7), {name: number for number, name in enumerate(_WEEKDAYS)} | {"7": 7}),
}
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
    """cronsim refuses a range that passes the end of its cycle, as `sat-sun` and `22-2` do. This lists its values."""
    fields = enumerate(cron.lower().split())
    return " ".join(_RANGE.sub(partial(_listed, *_CYCLES[place]), field) for place, field in fields)


def _listed(cycle: range, spellings: dict[str, int], typed: re.Match[str]) -> str:
    numbers = {f"{number:0{width}}": number for number in cycle for width in (1, 2)} | spellings
    first, last = numbers.get(typed[1]), numbers.get(typed[2])
    if first is None or last is None or first <= last:
        return typed[0]
    values = [*range(first, cycle.stop), *range(cycle.start, last + 1)]
    return ",".join(map(str, values[:: int(typed[3] or 1)]))


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones() - {"localtime"}}
