"""Work that is under way or overdue, for the dashboard and the metrics."""

from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Count, Min, QuerySet

from games import selectors as matches
from games.models import LIVE, Match, Webhook
from tournaments.models import Schedule, Tournament


def live() -> dict[str, dict[str, int]]:
    """How many matches and tournaments have each status that is not final."""
    found: dict[str, dict[Any, int]] = {}
    for name, model, statuses in (("matches", Match, LIVE), ("tournaments", Tournament, Tournament.LIVE)):
        counts = model.objects.filter(status__in=statuses).values_list("status").annotate(Count("id")).order_by()
        found[name] = dict.fromkeys(statuses, 0) | dict(counts)
    return found


class Overdue(NamedTuple):
    name: str
    title: str
    amount: int
    since: datetime | None


def overdue(before: datetime) -> list[Overdue]:
    work: list[tuple[str, str, QuerySet[Any], str]] = [
        ("matches", "Clocks and house moves", Match.objects.all(), "due_at"),
        ("results", "Results to count", matches.uncounted(), "ended_at"),
        ("tournaments", "Tournament steps", Tournament.objects.all(), "due_at"),
        ("schedules", "Scheduled runs", Schedule.objects.all(), "next_at"),
        ("webhooks", "Webhook calls", Webhook.objects.all(), "due_at"),
    ]
    return [
        Overdue(name, title, **rows.filter(**{f"{at}__lte": before}).aggregate(amount=Count("*"), since=Min(at)))
        for name, title, rows, at in work
    ]
