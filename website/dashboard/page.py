"""The admin's first page. Each query reads what is live or recent, by an index, so history does not slow it."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from django.contrib.admin.models import LogEntry
from django.db.models import Count
from django.http import HttpRequest
from django.template.defaultfilters import filesizeformat, truncatechars
from django.utils import timezone
from django.utils.html import format_html

from common import health, lag
from common.admin.display import badge, link, list_url, table
from common.models import Heartbeat
from games.models import Incident, Match, Webhook
from players.admin.model_admins import states
from players.models import Player
from tournaments.models import Schedule, Tournament

from . import activity, backlog

# Longer than a sweep's round and a webhook's call together.
OVERDUE_AFTER = timedelta(seconds=15)
_TROUBLE_WITHIN = timedelta(hours=1)
_LATEST_INCIDENTS = 500
_SHOWN = 6
_LOW_DISK_BYTES = 2**30


def fill(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    now = timezone.now()
    span = activity.SPANS.get(request.GET.get("span", ""), activity.SPANS["day"])
    state, overdue, failing = health.Health(), backlog.overdue(now - OVERDUE_AFTER), _failing(now)
    waits = [(work.title, work.amount, work.since and _age((now - work.since).total_seconds())) for work in overdue]
    coming = Schedule.objects.exclude(next_at=None).order_by("next_at")[:_SHOWN]
    runs = [(link(Schedule, each.pk, each), each.next_at, each.note) for each in coming]
    latest = LogEntry.objects.select_related("user").order_by("-pk")[:_SHOWN]
    actions = [(each.action_time, each.user, f"{each.object_repr}: {each.change_message}") for each in latest]
    return context | {
        "now": now,
        "problems": state.problems(),
        "late": sum(work.amount for work in overdue),
        "figures": _figures(len(failing)),
        "spans": activity.SPANS,
        "span": span,
        "charts": activity.charts(span, now),
        "panels": {
            "Running tournaments": table(["Tournament", "Entrants", "Progress"], _running()),
            "Next runs": table(["Schedule", "Starts", "Note"], runs),
            "Heartbeats": table(["Part", "State"], _heartbeats(state)),
            "Overdue work": table(["Work", "Overdue", "Longest wait"], waits),
            "Failing bots": table(["Bot", "Last error"], failing[:_SHOWN]),
            "Staff actions": table(["When", "Who", "What"], actions),
        },
    }


def _figures(failing: int) -> list[tuple[str, int, str, str]]:
    """Each has a title, a number, a note and a link."""
    live = backlog.live()
    matches, events = live["matches"], live["tournaments"]
    bots = Player.objects.filter(kind=Player.Kind.BOT, is_active=True).aggregate(
        all=Count("*"), online=Count("pk", filter=states()["online"])
    )
    active, running = list_url(Match, status__exact="active"), list_url(Tournament, status__exact="running")
    return [
        ("Active matches", matches["active"], f"{matches['waiting']:,} waiting", active),
        ("Running tournaments", events["running"], f"{events['open']:,} open", running),
        ("Bots online", bots["online"], f"of {bots['all']:,}", list_url(Player, kind__exact="bot", state="online")),
        ("Bots failing", failing, "in the last hour", list_url(Incident)),
    ]


def _running() -> Iterator[tuple[str, int, str]]:
    running = Tournament.objects.filter(status=Tournament.Status.RUNNING).defer(*Tournament.BULKY)
    bar = '<progress value="{0}" max="{1}" aria-hidden="true"></progress>{0} of {1} matches'
    for each in running.order_by("created_at")[:_SHOWN]:
        yield link(Tournament, each.pk, each), each.entrant_count, format_html(bar, each.done, each.total)


def _heartbeats(state: health.Health) -> Iterator[tuple[str, str]]:
    for part in (Heartbeat.SCHEDULER, *state.queues.values()):
        words, tone = ("{} ago", "good") if state.heard(part) else ("silent for {}", "bad")
        heard = words.format(_age(state.age(part))) if part in state.beats else "never"
        yield part.replace("_", " ").capitalize(), badge(heard, tone)
    overloaded, wait = state.lag_ms > lag.OVERLOADED_MS, f"up to {state.lag_ms / 1000:.1f} s"
    yield "Wait for a move", badge(f"overloaded: {wait}", "warm") if overloaded else badge(wait, "good")
    free = health.free_bytes()
    yield "Disk", badge(f"{filesizeformat(free)} free", "warm" if free < _LOW_DISK_BYTES else "good")


def _failing(now: datetime) -> list[tuple[str, str]]:
    """Bots whose webhooks are down, then those with an incident lately. Each has the last thing that went wrong."""
    columns = ("player", "player__name")
    hooks = Webhook.objects.filter(failures__gt=0, player__is_active=True).order_by("-failures")
    recent = Incident.objects.filter(at__gt=now - _TROUBLE_WITHIN, draft=False, player__is_active=True).order_by("-at")
    troubles = [*hooks.values_list(*columns, "last_error"), *recent.values_list(*columns, "detail")[:_LATEST_INCIDENTS]]
    bots: dict[int, tuple[str, str]] = {}
    for pk, name, why in troubles:
        bots.setdefault(pk, (name, why))
    return [(link(Player, pk, name), truncatechars(why, 160)) for pk, (name, why) in bots.items()]


def _age(seconds: float) -> str:
    for unit, size in (("days", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{int(seconds // size)} {unit}"
    return f"{int(seconds)} s"
