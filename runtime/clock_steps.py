"""Carrying on at once after the wall clock has been set back."""

from django.db import transaction
from django.utils import timezone

from common.models import Heartbeat
from games.models import Match, Webhook
from players.models import Player
from players.services import presence
from ratings.models import LadderBudget
from tournaments.models import Tournament


def catch_up() -> None:
    """Work that was planned before the step would be late by its length, so all of it becomes due now.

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
