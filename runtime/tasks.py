from functools import partial

from celery import shared_task
from django.core.management import call_command
from django.db import transaction
from django.utils import timezone

from common.models import Heartbeat
from common.sweeps import run_steps
from games.models import Match, Webhook
from games.services import maintenance, webhook_schedule
from hosting.services import checks, versions
from players.models import Player
from players.services import presence
from ratings.models import Ladder, LadderBudget
from ratings.services import placement, strengths
from tournaments.models import Tournament
from tournaments.services import kept_code, runner, schedules
from workflows import matches


@shared_task(name="runtime.sweep")
def sweep() -> None:
    """One message serves every app, because on an idle server a message costs more CPU than the sweep it asks for."""
    run_steps(
        _catch_up,
        maintenance.sweep,
        webhook_schedule.sweep,
        checks.queue_lost,
        matches.count_all,
        partial(strengths.enqueue_due_fits, Ladder, "ratings.fit_ladder"),
        placement.sweep,
        partial(runner.run_due, thorough=True),
        schedules.sweep,  # after the runner, which may have just ended a schedule's last run
        partial(strengths.enqueue_due_fits, Tournament, "tournaments.fit_tournament"),
    )


def _catch_up() -> None:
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


@shared_task(name="runtime.clean_up")
def clean_up() -> None:
    run_steps(versions.delete_old_drafts, kept_code.delete_expired, partial(call_command, "clearsessions"))
