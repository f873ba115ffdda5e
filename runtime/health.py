"""Probes for a load balancer or an orchestrator."""

from datetime import timedelta
from typing import Any

from celery import current_app
from django.db import connection
from django.http import HttpRequest, JsonResponse
from django.utils import timezone

from common.errors import Busy
from common.models import Heartbeat

WORKER_SILENCE = timedelta(seconds=15)


def healthz(request: HttpRequest) -> JsonResponse:
    """This process and the database."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return JsonResponse({"status": "ok"})


def readyz(request: HttpRequest) -> JsonResponse:
    """The broker and a worker too."""
    try:
        with current_app.connection_for_write() as broker:
            channel: Any = broker.ensure_connection(max_retries=0).default_channel
            channel.queue_declare("celery")
    except Exception as error:
        raise Busy("The broker can't be reached.") from error
    if not Heartbeat.objects.filter(name=Heartbeat.WORKER, at__gt=timezone.now() - WORKER_SILENCE).exists():
        raise Busy("No worker has been heard from lately. Start a worker and the scheduler.")
    return JsonResponse({"status": "ok"})
