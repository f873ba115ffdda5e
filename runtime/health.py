"""Probes for a load balancer or an orchestrator."""

from typing import Any

from celery import current_app
from django.db import connection
from django.http import HttpRequest, JsonResponse

from common import health, uptime
from common.errors import Busy
from common.grouping.lanes import LaneName, in_lane


@in_lane(LaneName.HEALTH)
def healthz(request: HttpRequest) -> JsonResponse:
    """Whether this process can take a move."""
    _check_database()
    return JsonResponse({"status": "ok"})


@in_lane(LaneName.HEALTH)
def readyz(request: HttpRequest) -> JsonResponse:
    """Whether every part of the service works."""
    _check_database()
    if problems := [*_broker_problems(), *health.Health().problems()]:
        raise Busy(" ".join(problems))
    return JsonResponse({"status": "ok"})


def _check_database() -> None:
    if connection.vendor == "sqlite" and (problem := health.disk_problem()):
        raise Busy(problem)
    uptime.in_request()  # fails unless a heartbeat has just been written
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")


def _broker_problems() -> list[str]:
    try:
        with current_app.connection_for_write() as broker:
            channel: Any = broker.ensure_connection(max_retries=0).default_channel
            channel.queue_declare("celery")
    except Exception:
        return ["The broker can't be reached."]
    return []
