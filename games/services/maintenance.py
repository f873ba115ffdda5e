"""What is done to matches without their players: timeouts, expiry, voiding and clean-up. All of it can run twice."""

import logging
import time
from collections.abc import Collection
from datetime import timedelta

from django.db import Error as DatabaseError
from django.db import transaction
from django.db.models import Sum
from django.db.models.functions import Coalesce
from django.utils import timezone

from common import limits, uptime
from common.times import to_ms
from common.uptime import Uptime
from games import access
from games.models import Incident, Match, NoteBatch
from games.play.session import MatchSession
from games.storage import logs
from games.storage import matches as stored
from players.models import Player

from . import sessions

logger = logging.getLogger(__name__)

_SWEEP_BATCH = 50
_SWEEP_MOST = 2000
_CLEAN_UP_SECONDS = 2
PACK_AFTER = timedelta(hours=1)
INCIDENTS_KEPT = timedelta(days=14)
_LATELY = timedelta(minutes=1)  # several runs of the clean-up


def advance(match_ids: Collection[str], now: Uptime) -> dict[str, Match]:
    """Bring matches up to the present."""
    with sessions.lock(match_ids, now) as locked:
        return {match_id: session.match for match_id, session in locked.items()}


def current_for(viewer: Player | None, match_id: str, now: Uptime, token: str | None = None) -> Match:
    """A match as it stands now, if the viewer may see it. Whoever looks at a match advances its clock."""
    found = stored.read([match_id])
    if not found:
        raise access.missing(match_id)
    match = found[0]
    if match.due_at and to_ms(match.due_at) <= now.alive_at:
        match = advance([match_id], now)[match_id]
    access.check(match, viewer, token)
    return match


def sweep() -> None:
    due = Match.objects.filter(due_at__lte=timezone.now()).order_by("due_at")
    match_ids = list(due.values_list("id", flat=True)[:_SWEEP_MOST])
    for start in range(0, len(match_ids), _SWEEP_BATCH):
        _advance_or_void(match_ids[start : start + _SWEEP_BATCH], uptime.in_worker())


def _advance_or_void(match_ids: list[str], now: Uptime) -> None:
    """A match that can't be played on must not hold up the rest."""
    try:
        advance(match_ids, now)
    except DatabaseError:
        raise
    except Exception:
        if len(match_ids) > 1:
            for match_id in match_ids:
                _advance_or_void([match_id], now)
            return
        logger.exception("The match can't be played on, so it is void", extra={"match": match_ids[0]})
        with transaction.atomic():
            (match,) = stored.lock(match_ids)
            match.state = None
            broken = MatchSession(match, now)
            broken.void(Match.VoidReason.FAULT, "house")
            sessions.save([broken])


def mark_counted(matches: Collection[Match]) -> None:
    """A match that was voided since it was read stays uncounted, to be counted again."""
    for status in {match.status for match in matches}:
        same = [match.id for match in matches if match.status == status]
        Match.objects.filter(pk__in=same, status=status).update(counted=True)


def clean_up() -> None:
    Incident.objects.filter(at__lt=timezone.now() - INCIDENTS_KEPT).delete()
    until = time.monotonic() + _CLEAN_UP_SECONDS
    old = Match.objects.filter(packed=False, ended_at__isnull=False, ended_at__lt=timezone.now() - PACK_AFTER)
    for match_id in old.order_by("ended_at").values_list("id", flat=True)[:1000]:
        if time.monotonic() > until:
            break
        logs.pack(match_id)


def void(match_id: str, reason: Match.VoidReason = Match.VoidReason.STAFF, by: str = "staff", only: str = "") -> Match:
    """Void a match in any status, or `only` in one. A finished one becomes uncounted again, so that ratings follow."""
    with sessions.lock_one(match_id, uptime.in_worker()) as session:
        if session.match.status != Match.Status.VOID and only in ("", session.match.status):
            session.void(reason, by)
    return session.match


def trim_notes() -> None:
    """Keep each person's notes within a quota. A note never costs a move, so the oldest make room later."""
    recent = NoteBatch.objects.filter(created_at__gt=timezone.now() - _LATELY)
    owners = recent.values_list(Coalesce("player__owner", "player__guest_of", "player"), flat=True).distinct()
    for owner in Player.objects.filter(pk__in=list(owners)):
        batches = NoteBatch.objects.filter(player__in=access.own_players(owner))
        used = batches.aggregate(used=Sum("size", default=0))["used"]
        if limits.reached(used, limits.NOTE_BYTES_PER_PERSON):
            for batch_id, size in batches.order_by("id").values_list("id", "size"):
                if (used := used - size) < limits.NOTE_BYTES_PER_PERSON:
                    batches.filter(id__lte=batch_id).delete()
                    break
