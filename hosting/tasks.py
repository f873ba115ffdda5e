"""The tasks, and this process's queues. A worker has more threads than these have slots, for taking messages."""

from itertools import takewhile
from typing import Any

from celery import shared_task, signals
from django.conf import settings
from django.db.models import QuerySet

from cardhall.sandbox import cache, enlarge_stacks
from games.models import Match
from games.storage import matches
from hosting.services import checks, holding, moves
from players.models import Player

from .fair_queue import FairQueue

_CORES = settings.HOSTED_THREADS

# A person's match has slots of its own, so it never waits for matches between bots.
_with_people = FairQueue(moves.play_slice, holding.renew, slots=_CORES + 4, slots_per_owner=2, renew_seconds=1)
_with_remote_bots = FairQueue(moves.play_slice, holding.renew, slots=_CORES, slots_per_owner=_CORES, renew_seconds=1)
_unattended = FairQueue(moves.play_slice, holding.renew, slots=_CORES, slots_per_owner=_CORES, renew_seconds=3)
_checks = FairQueue(checks.run, checks.renew, slots=2, slots_per_owner=1, renew_seconds=3)


@signals.worker_init.connect
def _make_threads_fit_for_bots(sender: Any, **_: object) -> None:
    enlarge_stacks()
    if isinstance(sender.concurrency, int):  # Celery also takes "auto"
        _unattended.slots = max(1, sender.concurrency - settings.SPARE_THREADS)


@shared_task(name="hosting.play")
def play(match_id: str) -> None:
    for match in matches.read([match_id]):
        _add(match)
        if match.unattended and settings.WORKER_QUEUE and _unattended.is_idle:
            # Matches differ in length, so one worker runs out while another has several to go.
            for waiting in takewhile(lambda _: _unattended.is_idle, holding.not_begun()):
                _add(waiting)


def _add(match: Match) -> None:
    bots = [state.player_id for state in match.seat_states if state.mover == "hosted"]
    owners = _owners(Player.objects.filter(pk__in=bots))
    if any(state.mover == "person" for state in match.seat_states):
        _with_people.add(match.id, owners)
    else:
        queue = _unattended if match.unattended else _with_remote_bots
        queue.add(match.id, owners, low_priority=match.low_priority)


@shared_task(name="hosting.check")
def check(version_id: int) -> None:
    _checks.add(version_id, _owners(Player.objects.filter(versions=version_id)))


def _owners(bots: QuerySet[Player]) -> set[int]:
    return set(filter(None, bots.values_list("owner", flat=True)))


@shared_task(name="hosting.forget_compiled")
def forget_compiled(sha256: str) -> None:
    cache.forget(sha256)
