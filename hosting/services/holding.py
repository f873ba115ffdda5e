"""Which worker holds a match. Its turns go to that worker's own queue, so that no other has to rebuild its bots.

When a worker stops renewing a match, the sweep frees it, and the next worker to be asked takes it over.
"""

from collections.abc import Collection
from datetime import timedelta

from django.conf import settings
from django.db.models import F, Q
from django.utils import timezone

from common.claims import claim
from common.times import now_ms
from games.models import Match

MOST_TRIES = 8
"""After this many workers in a row have died in a match without a move, the match itself is taken to kill them."""
_LATELY, _MOST_TAKEN_OVER = timedelta(minutes=5), 32


def hold(match: Match) -> bool:
    """False if another worker has it. A plain `celery worker` has no queue of its own, and plays all it is sent."""
    mine = settings.WORKER_QUEUE
    if not mine or match.worker == mine:
        return True
    if not Match.objects.filter(pk=match.id, worker="").update(worker=mine, worker_tries=F("worker_tries") + 1):
        return False
    match.worker, match.worker_tries = mine, match.worker_tries + 1
    return True


def release(match_id: str) -> None:
    """Give up a match that failed here for a reason that will pass. This worker has lived, so no try is counted."""
    Match.objects.filter(pk=match_id, worker=settings.WORKER_QUEUE).update(worker="", worker_tries=0)


def not_begun() -> list[Match]:
    """Hosted bots' matches that wait in some worker's queue. The newest come first, since they would wait longest."""
    recent = Match.objects.filter(status=Match.Status.ACTIVE, created_at__gt=timezone.now() - _LATELY)
    waiting = recent.filter(worker="", task_queued_at__gt=0, house_delay=0).order_by("-created_at")[:_MOST_TAKEN_OVER]
    return [match for match in waiting if match.unattended and any(s.mover == "hosted" for s in match.seat_states)]


def renew(match_ids: Collection[str]) -> None:
    """Tell the sweep that this worker still has these matches in its queue."""
    ours = Q(worker="") | Q(worker=settings.WORKER_QUEUE) if settings.WORKER_QUEUE else Q()
    claim(Match.objects.filter(ours, pk__in=match_ids, task_queued_at__gt=0), task_queued_at=now_ms())
