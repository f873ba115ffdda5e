"""The admin's first page. Each query reads what is live or recent, by an index, so history does not slow it."""

from collections import Counter
from datetime import datetime, timedelta
from typing import Any

from django.contrib.admin.models import LogEntry
from django.db.models import Count, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from common import health, lag
from common.admin.display import list_url
from common.models import Heartbeat
from games.models import LIVE, Incident, Match, Webhook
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
    state, overdue, failing = health.Health(), _overdue(now), _failing(now)
    free_bytes = health.free_bytes()
    running = Tournament.objects.filter(status=Tournament.Status.RUNNING).defer(*Tournament.BULKY)
    return context | {
        "now": now,
        "figures": _figures(len(failing)),
        "spans": activity.SPANS,
        "span": span,
        "charts": activity.charts(span, now),
        "parts": _parts(state),
        "lag_seconds": state.lag_ms / 1000,
        "overloaded": state.lag_ms > lag.OVERLOADED_MS,
        "free_bytes": free_bytes,
        "disk_is_low": free_bytes < _LOW_DISK_BYTES,
        "overdue": overdue,
        "problems": state.problems(),
        "late": sum(work["count"] for work in overdue),
        "running": running.order_by("created_at")[:_SHOWN],
        "coming": Schedule.objects.exclude(next_at=None).order_by("next_at")[:_SHOWN],
        "failing": failing[:_SHOWN],
        "history": LogEntry.objects.select_related("user").order_by("-pk")[:_SHOWN],
    }


def _by_status(rows: QuerySet[Any]) -> Counter[str]:
    return Counter(dict(rows.values_list("status").annotate(count=Count("*")).order_by()))


def _figures(failing: int) -> list[tuple[str, int, str, str]]:
    """Each has a title, a number, a note and a link."""
    matches = _by_status(Match.objects.filter(status__in=LIVE))
    events = _by_status(Tournament.objects.filter(status__in=Tournament.LIVE))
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


def _parts(state: health.Health) -> list[dict[str, Any]]:
    return [
        {
            "name": part.name.replace("_", " "),
            "ago": part.age is not None and _age(abs(part.age)),
            "silent": part.silent,
        }
        for part in (state.part(Heartbeat.SCHEDULER), *state.queues.values())
    ]


def _overdue(now: datetime) -> list[dict[str, Any]]:
    return [
        {"title": work.title, "count": work.amount, "oldest": work.since and _age(now - work.since)}
        for work in backlog.overdue(now - OVERDUE_AFTER)
    ]


def _failing(now: datetime) -> list[dict[str, Any]]:
    """Bots whose webhooks are down, then those with an incident lately. Each has the last thing that went wrong."""
    columns = ("player", "player__name")
    hooks = Webhook.objects.filter(failures__gt=0, player__is_active=True).order_by("-failures")
    recent = Incident.objects.filter(at__gt=now - _TROUBLE_WITHIN, draft=False, player__is_active=True).order_by("-at")
    troubles = [*hooks.values_list(*columns, "last_error"), *recent.values_list(*columns, "detail")[:_LATEST_INCIDENTS]]
    bots: dict[int, dict[str, Any]] = {}
    for pk, name, why in troubles:
        bots.setdefault(pk, {"pk": pk, "name": name, "why": why})
    return list(bots.values())


def _age(gap: timedelta) -> str:
    seconds = max(0, int(gap.total_seconds()))
    for unit, size in (("days", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds // size} {unit}"
    return f"{seconds} s"
