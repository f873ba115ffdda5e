"""How long an offline bot is waited for before it loses by walkover. Grace runs only while the server is up."""

from common.times import now_ms, to_datetime, to_ms
from common.uptime import Uptime
from games.services import webhook_schedule
from tournaments.models import Entry

GRACE_MS = 30_000


def end_if_seen(entry: Entry, now: Uptime) -> None:
    """A bot that has been online since its grace began, even between two sweeps, gets a new one next time."""
    if entry.absent_since is None:
        return
    until, began = entry.player.online_until, entry.absent_since + now.downtime
    if entry.player.online or (until is not None and to_ms(until) > max(began, now.alive_at - GRACE_MS)):
        _set_absent_since(entry, None)


def still_awaited(entry: Entry, now: Uptime) -> bool:
    """Whether an offline bot is within its grace. The first call begins it."""
    if entry.absent_since is None:
        _set_absent_since(entry, now_ms() - now.downtime)
        if entry.player.webhook_url:
            webhook_schedule.ping(entry.player_id)
        return True
    began = entry.absent_since + now.downtime
    if now.alive_at < began + GRACE_MS:
        return True
    # A webhook bot can't show that it is there until a worker calls it.
    return bool(entry.player.webhook_url) and webhook_schedule.schedule_call_since(entry.player_id, to_datetime(began))


def _set_absent_since(entry: Entry, since: int | None) -> None:
    entry.absent_since = since
    Entry.objects.filter(pk=entry.pk).update(absent_since=since)
