from celery import current_app, shared_task
from django.conf import settings
from django.core.management import call_command

from common.sweeps import run_steps

from . import clock_steps


@shared_task(name="runtime.sweep")
def sweep() -> None:
    """One message serves every app, because on an idle server a message costs more CPU than the sweep it asks for."""
    run_steps(*(current_app.tasks[name].run for name in settings.SWEEPS))


@shared_task(name="runtime.catch_up")
def catch_up() -> None:
    clock_steps.catch_up()


@shared_task(name="runtime.heartbeat")
def heartbeat() -> None:
    """Gives an idle queue a task. The base class records the heartbeat."""


@shared_task(name="runtime.clear_sessions")
def clear_sessions() -> None:
    call_command("clearsessions")
