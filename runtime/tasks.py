from celery import current_app, shared_task
from django.conf import settings
from django.core.management import call_command
from django.db import transaction
from django.utils import timezone

from common.models import Heartbeat
from common.sweeps import run_steps
from games.models import Match, Webhook
from players.models import Player
from players.services import presence
from ratings.models import LadderBudget
from tournaments.models import Tournament


@shared_task(name="runtime.sweep")
def sweep() -> None:
    """One message serves every app, because on an idle server a message costs more CPU than the sweep it asks for."""
    run_steps(*(current_app.tasks[name].run for name in settings.SWEEPS))


@shared_task(name="runtime.catch_up")
def catch_up() -> None:
    """After the wall clock is set back, all planned work would be late by that much, so it becomes due now.

    Each sweep works out afresh what is really due, so looking too soon does no harm.
    """
    pending, now = Heartbeat.objects.filter(name=Heartbeat.CLOCK_STEP_PENDING), timezone.now()
    if not pending.exists():
        return
    with transaction.atomic():
        pending.delete()
        Match.objects.filter(due_at__gt=now).update(due_at=now)
        Tournament.objects.filter(due_at__gt=now).update(due_at=now)
        Webhook.objects.filter(due_at__gt=now).update(due_at=now)
        Webhook.objects.filter(busy_until__gt=now).update(busy_until=now)
        LadderBudget.objects.filter(quiet_until__gt=now).update(quiet_until=now)
        Player.objects.filter(online_until__gt=now).update(online_until=now + presence.AFTER_A_CALL)


@shared_task(name="runtime.heartbeat")
def heartbeat() -> None:
    """Gives an idle queue a task. The base class records the heartbeat."""


@shared_task(name="runtime.clear_sessions")
def clear_sessions() -> None:
    call_command("clearsessions")
