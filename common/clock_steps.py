"""A wall clock that is set back. Stored times would then all be late by the step, so they are moved with it."""

import logging
from datetime import timedelta

from django.apps import apps
from django.db import models
from django.db.models import F
from django.utils import timezone

from .models import Heartbeat

logger = logging.getLogger(__name__)

LEAST_MS = 5000
"""A smaller step, or a difference this small between two machines, only delays things by that much."""


def shift_deadlines(step_ms: int) -> None:
    """Move every column, of any app, that is named `due_at` or `*_until`.

    Times that a person chose, such as a tournament's start, stay as they are.
    """
    logger.warning("The wall clock has stepped back by %d seconds, or another machine's is ahead", step_ms // 1000)
    now, step = timezone.now(), timedelta(milliseconds=step_ms)
    for model in apps.get_models():
        for field in model._meta.local_concrete_fields:
            name = field.name
            if isinstance(field, models.DateTimeField) and (name == "due_at" or name.endswith("_until")):
                model._base_manager.filter(**{f"{name}__gt": now}).update(**{name: F(name) - step})
    Heartbeat.objects.filter(at__gt=now + timedelta(milliseconds=LEAST_MS)).update(at=F("at") - step)
    Heartbeat.objects.get_or_create(name=Heartbeat.CLOCK_STEP, defaults={"at": now})
    Heartbeat.objects.filter(name=Heartbeat.CLOCK_STEP).update(at=now, downtime_ms=F("downtime_ms") + step_ms)
