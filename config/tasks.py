from celery import shared_task

from common import uptime
from common.models import Heartbeat


@shared_task(name="config.heartbeat")
def heartbeat() -> None:
    uptime.heard(Heartbeat.WORKER)
