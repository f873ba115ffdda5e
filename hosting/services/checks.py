"""Checking an upload, in a worker."""

import logging
from collections.abc import Collection
from datetime import timedelta

from django.conf import settings
from django.db import close_old_connections, transaction
from django.utils import timezone

from cardhall.sandbox import BadUpload, Check, SandboxUnavailable, check, load_program
from common.claims import claim
from common.enqueue import enqueue_on_commit
from hosting import selectors
from hosting.models import Version

from . import runners, versions

logger = logging.getLogger(__name__)

LOST_AFTER = timedelta(seconds=10)
_OUR_FAULT = "The server could not set up its sandbox, so your code was not tried. Tell the operator, or upload again."


def run(version_id: int) -> None:
    version = Version.objects.select_related("bot").filter(pk=version_id, status=Version.Status.CHECKING).first()
    if version is not None:
        _record(version, _check(version))


def _check(version: Version) -> Check:
    upload = selectors.upload_of(version)
    if upload is None or not settings.HOSTING:
        return Check([], "The code was deleted, or hosting was turned off, before it could be checked.")
    try:
        runner = None if upload.is_component else runners.load(runners.current_hash())
        close_old_connections()  # back to the pool, since compiling can take minutes
        return check(load_program(upload, runner))
    except BadUpload as refusal:
        return Check([], str(refusal))
    except SandboxUnavailable:
        logger.exception("The sandbox is not available")
        return Check([], _OUR_FAULT)


@transaction.atomic
def _record(version: Version, checked: Check) -> None:
    bot = versions.lock_bot(version.bot)
    status = Version.Status.READY if checked.games else Version.Status.REJECTED
    waiting = Version.objects.filter(pk=version.pk, status=Version.Status.CHECKING)
    if waiting.update(status=status, games=checked.games, problem=checked.problem) and checked.games and bot.is_active:
        versions.follow_history(bot)


def renew(version_ids: Collection[int]) -> None:
    """Tell the sweep that a worker still holds these checks."""
    claim(Version.objects.filter(pk__in=version_ids), queued_at=timezone.now())


def queue_lost() -> None:
    lost = Version.objects.filter(status=Version.Status.CHECKING, queued_at__lt=timezone.now() - LOST_AFTER)
    for version_id in sorted(claim(lost.order_by("queued_at")[:200], queued_at=timezone.now())):
        enqueue_on_commit("hosting.check", version_id, queue="hosted")
