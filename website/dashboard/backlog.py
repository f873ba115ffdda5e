"""Work that was due and is not done, for the dashboard and the metrics."""

from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Count, Min, QuerySet

from games import selectors as matches
from games.models import Match, Webhook
from tournaments.models import Schedule, Tournament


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
