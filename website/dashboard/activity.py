"""Matches and moves over time, from each match's own count of its moves. The log is never read."""

from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from django.core.cache import cache
from django.db.models import Count, Q, Sum

from games.models import LIVE, Match

_FRESH_SECONDS = 30
_SETTLED_SECONDS = 86_400
# A match is committed a moment after its `created_at`.
_LATE = timedelta(minutes=1)


class Span(NamedTuple):
    title: str
    step: timedelta
    steps: int
    label: str


SPANS = {
    "day": Span("24 hours", timedelta(hours=1), 24, "%H:%M"),
    "month": Span("30 days", timedelta(days=1), 30, "%d %b"),
}


def charts(span: Span, now: datetime) -> list[dict[str, Any]]:
    """A match and all its moves count for the hour or day in which it was created."""
    current = now - (now - datetime.fromtimestamp(0, UTC)) % span.step
    starts = [current - back * span.step for back in reversed(range(span.steps))]
    labels = [start.strftime(span.label) for start in starts]
    matches, moves = zip(*(_totals(start, start + span.step, now) for start in starts), strict=True)
    return [_chart("Moves", labels, moves), _chart("Matches", labels, matches)]


def _totals(start: datetime, end: datetime, now: datetime) -> tuple[int, int]:
    """A period whose matches are all over can't change, so it is read once a day."""
    key = f"activity:{start.timestamp()}:{end.timestamp()}"
    totals: tuple[int, int] | None = cache.get(key)
    if totals is None:
        found = Match.objects.filter(created_at__gte=start, created_at__lt=end).aggregate(
            matches=Count("*"), total=Sum("moves", default=0), live=Count("pk", filter=Q(status__in=LIVE))
        )
        totals = found["matches"], found["total"]
        cache.set(key, totals, _FRESH_SECONDS if found["live"] or now < end + _LATE else _SETTLED_SECONDS)
    return totals


def _chart(title: str, labels: list[str], values: tuple[int, ...]) -> dict[str, Any]:
    bars, ticks = dict(zip(labels, values, strict=True)), labels[:: len(labels) // 6]
    return {"title": title, "total": sum(values), "most": max(values), "bars": bars, "ticks": ticks}
