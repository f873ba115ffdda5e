"""/metrics, for Prometheus. Each web process counts its own requests; the gauges of the database are everyone's."""

import hmac
from collections.abc import Iterator, Mapping

from django.conf import settings
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import Counter, Gauge, Histogram, disable_created_metrics, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from common import health, limits, rates
from common.errors import Forbidden, NotAuthenticated
from common.models import Heartbeat
from common.waiting import waiter_counts
from players.services import keys
from website.dashboard import backlog

_CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)

disable_created_metrics()  # type: ignore[no-untyped-call]

MOVES = Counter("cardhall_moves", "Moves that this process took from players.")
_REQUESTS = Counter("cardhall_requests", "Requests answered.", ["method", "route", "status"])
_SECONDS = Histogram(
    "cardhall_request_seconds",
    "Time spent on a request, not counting its wait for news.",
    ["method", "route"],
    buckets=_BUCKETS,
)
Gauge("cardhall_waiters", "Long polls and streams in this process.").set_function(waiter_counts.waiting_here)
Gauge("cardhall_disk_free_bytes", "Free space for the data folder.").set_function(health.free_bytes)


def count_request(method: str, route: str, status: int, seconds: float) -> None:
    _REQUESTS.labels(method, route, status).inc()
    _SECONDS.labels(method, route).observe(seconds)


def _gauge(name: str, meaning: str, label: str, values: Mapping[str, float]) -> GaugeMetricFamily:
    gauge = GaugeMetricFamily(f"cardhall_{name}", meaning, labels=[label])
    for key, value in values.items():
        gauge.add_metric([key], value)
    return gauge


def _live() -> Iterator[GaugeMetricFamily]:
    for name, counts in backlog.live().items():
        yield _gauge(name, f"The {name} that are not over.", "status", counts)


def _overdue() -> Iterator[GaugeMetricFamily]:
    now = timezone.now()
    found = backlog.overdue(now)
    counts = {work.name: work.amount for work in found}
    ages = {work.name: (now - (work.since or now)).total_seconds() for work in found}
    yield _gauge("overdue", "Work that is due, and that no worker has taken up yet.", "work", counts)
    yield _gauge("overdue_seconds", "How long the oldest of that work has waited.", "work", ages)


def _heartbeats() -> Iterator[GaugeMetricFamily]:
    state = health.Health()
    queues = {queue: state.age(part) for queue, part in state.queues.items()}
    parts = {name: state.age(name) for name in (Heartbeat.WEB, Heartbeat.SCHEDULER)}
    parts["worker"] = queues["celery"]
    yield _gauge("heartbeat_age_seconds", "Time since each part's last heartbeat.", "part", parts)
    yield _gauge("queue_heartbeat_age_seconds", "Time since a task from each queue was finished.", "queue", queues)
    yield GaugeMetricFamily("cardhall_problems", "Problems that the dashboard shows.", len(state.problems()))
    yield GaugeMetricFamily("cardhall_lag_seconds", "The longest that a move has lately waited.", state.lag_ms / 1000)
    stood_still = sum(beat.downtime_ms for beat in state.beats.values()) / 1000
    yield GaugeMetricFamily("cardhall_downtime_seconds", "All the time that clocks have stood still.", stood_still)


class _Database(Collector):
    def collect(self) -> list[GaugeMetricFamily]:
        try:
            gauges = [*_live(), *_overdue(), *_heartbeats()]
        except DatabaseError:
            gauges = []
        return [GaugeMetricFamily("cardhall_database_up", "Whether the database answered.", int(bool(gauges))), *gauges]


def _admit(request: HttpRequest) -> None:
    """The token needs no database, so that an outage of it can still be seen."""
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    given = given.strip() if scheme.lower() == "bearer" else ""
    if settings.METRICS_TOKEN and hmac.compare_digest(given.encode(), settings.METRICS_TOKEN.encode()):
        return
    rates.spend(limits.ADDRESS_REQUESTS, rates.client_address(request))
    player = keys.holder(given) if given else request.user
    if player is None or not player.is_authenticated:
        raise NotAuthenticated("Send `Authorization: Bearer` with CARDHALL_METRICS_TOKEN, or with a staff key.")
    if not (player.is_staff and player.is_active):
        raise Forbidden("The metrics are for staff.")


@never_cache
@require_safe
def view(request: HttpRequest) -> HttpResponse:
    _admit(request)
    return HttpResponse(generate_latest() + generate_latest(_Database()), content_type=_CONTENT_TYPE)
