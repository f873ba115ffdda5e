from celery import shared_task
from django.core.management import call_command

from common import uptime
from common.models import Heartbeat


@shared_task(name="runtime.heartbeat")
def heartbeat() -> None:
    uptime.heard(Heartbeat.WORKER)


@shared_task(name="runtime.clear_sessions")
def clear_sessions() -> None:
    call_command("clearsessions")
