"""Checking an upload, in a worker."""

import logging
from collections.abc import Collection
from datetime import timedelta

from django.conf import settings
from django.db import close_old_connections, transaction
from django.utils import timezone

from cardhall.sandbox import BadUpload, Check, check, load_program
from common.claims import claim
from common.enqueue import enqueue_on_commit
from hosting import selectors
from hosting.models import Version

from . import runners, versions

logger = logging.getLogger(__name__)

LOST_AFTER = timedelta(seconds=10)
# A check that fails through no fault of the code is tried again, with pauses that add up to about three hours. One that
# never comes back may be what killed its worker, and so gets four tries.
MOST_FAILURES, _FAILURES_IF_LOST = 12, 3
_LONGEST_PAUSE = timedelta(hours=1)
_GAVE_UP = "The server failed each time that it tried to check this code. Tell the operator, or upload it again."


def run(version_id: int) -> None:
    waiting = Version.objects.filter(pk=version_id, status=Version.Status.CHECKING)
    if (version := waiting.select_related("bot").first()) is None:
        return
    if version.failures >= MOST_FAILURES:
        logger.error("Gave up checking version %s", version.pk)
        _record(version, Check([], _GAVE_UP))
        return
    waiting.update(failures=version.failures + _FAILURES_IF_LOST)
    try:
        checked = _check(version)
    except Exception:
        logger.exception("Could not check version %s, and will try again", version.pk)
        pause = min(LOST_AFTER * (2**version.failures - 1), _LONGEST_PAUSE)
        waiting.update(failures=version.failures + 1, queued_at=timezone.now() + pause)
    else:
        _record(version, checked)


def _check(version: Version) -> Check:
    try:
        upload = selectors.upload_of(version)
        if upload is None or not settings.HOSTING:
            return Check([], "The code was deleted, or hosting was turned off, before it could be checked.")
        runner = runners.load(runners.current_hash()) if upload.is_python else None
        close_old_connections()  # back to the pool, since compiling can take minutes
        return check(load_program(upload, runner))
    except BadUpload as refusal:
        return Check([], str(refusal))


@transaction.atomic
def _record(version: Version, checked: Check) -> None:
    bot = versions.lock_bot(version.bot)
    status = Version.Status.READY if checked.games else Version.Status.REJECTED
    waiting = Version.objects.filter(pk=version.pk, status=Version.Status.CHECKING)
    recorded = waiting.update(status=status, **checked._asdict())
    if recorded and checked.games and bot.is_active:
        versions.follow_history(bot)


def renew(version_ids: Collection[int]) -> None:
    """Tell the sweep that a worker still holds these checks."""
    claim(Version.objects.filter(pk__in=version_ids), queued_at=timezone.now())


def queue_lost() -> None:
    lost = Version.objects.filter(status=Version.Status.CHECKING, queued_at__lt=timezone.now() - LOST_AFTER)
    for version_id in sorted(claim(lost.order_by("queued_at")[:200], queued_at=timezone.now())):
        enqueue_on_commit("hosting.check", version_id, queue="hosted")
