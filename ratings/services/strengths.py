"""Fitting Bradley–Terry strengths. It takes seconds for a big ladder, so no request and no lock waits on it."""

import time
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from cardhall.stats import bradley_terry
from common.enqueue import enqueue_on_commit
from ratings.models import HeadToHead, Ladder, Strength
from ratings.models.fitted import STALE, Fitted
from ratings.models.ratings import FIRST_RATING

from . import locks

_TASK_PATIENCE = timedelta(seconds=30)
_SHORTEST_REST = 2
_REST_PER_SECOND = 30  # so that fitting takes a thirtieth of a core at most


def sweep() -> None:
    enqueue_due_fits(Ladder, "ratings.fit_ladder")


def enqueue_due_fits(model: type[Fitted], task: str) -> None:
    due = model._default_manager.filter(STALE, fit_after__lte=timezone.now())
    for key in due.values_list("pk", flat=True):
        if due.filter(pk=key).update(fit_after=timezone.now() + _TASK_PATIENCE):
            enqueue_on_commit(task, key, queue="bulk")


def fit_ladder(game: str) -> None:
    """Each version of a bot is a player of its own, so an old one's results still place its opponents."""
    seen, began = Ladder.objects.filter(STALE, game=game).first(), time.process_time()
    if seen is None:
        return
    records = HeadToHead.objects.filter(game=game).order_by("id")
    rows = records.values_list("player", "version", "opponent", "opponent_version", "evidence")
    points = {(row[:2], row[2:4]): row[4] for row in rows}
    fit = bradley_terry((one, other, won, points[other, one]) for (one, other), won in points.items() if one < other)
    strengths = []
    for (player_id, version), estimate in fit.items():
        value, low, high = (FIRST_RATING + figure for figure in estimate)
        strengths.append(Strength(game=game, player_id=player_id, version=version, value=value, low=low, high=high))
    with transaction.atomic():
        ladder = locks.ladder(game)
        if ladder.fitted_revision < seen.revision:
            Strength.objects.filter(game=game).delete()
            Strength.objects.bulk_create(strengths, batch_size=1000)
            ladder.fitted_revision, ladder.fit_after = seen.revision, next_fit_after(began)
            ladder.save()


def next_fit_after(began: float) -> datetime:
    return timezone.now() + timedelta(seconds=max(_SHORTEST_REST, _REST_PER_SECOND * (time.process_time() - began)))
