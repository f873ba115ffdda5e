import os
import sys
from typing import Any

import celery
from celery import signals
from django.conf import settings

from common.database import timeouts

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")  # they would load every view into every worker


@signals.setup_logging.connect
def _keep_djangos_logging(**_: object) -> None:
    """While this has a receiver, Celery leaves logging alone."""


@signals.celeryd_init.connect
def _limit_database_waits(**_: object) -> None:
    timeouts.use(timeouts.WORKER)


class _Celery(celery.Celery):
    def connection_for_write(self, *args: Any, **kwargs: Any) -> Any:
        """Sending gives up sooner than receiving, since a request may be waiting for it."""
        quick = dict.fromkeys(["socket_timeout", "socket_connect_timeout"], settings.REDIS_TIMEOUT)
        kwargs["transport_options"] = quick | (kwargs.get("transport_options") or {})
        return super().connection_for_write(*args, **kwargs)


_path = sys.path.copy()
app = _Celery("cardhall", task_cls="runtime.base_task:Task")
sys.path[:] = _path  # Celery puts the working directory first, where a stray `games.py` would stand in for our app
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()
