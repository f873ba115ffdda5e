import os

import celery
from celery import signals

from runtime.base_task import Task

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")  # they would load every view into every worker


@signals.setup_logging.connect
def _keep_djangos_logging(**_: object) -> None:
    """While this has a receiver, Celery leaves logging alone."""


app = celery.Celery("cardhall", task_cls=Task)
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()
