"""Reviews. Each is made once, in short slices on the low-priority queue, and a caller gets one slice at a time."""

import hashlib
import logging
import time
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any, Final

import orjson
from django.db import Error as DatabaseError
from django.db.models import Q, QuerySet
from django.utils import timezone

from cardhall.replay import Stored, replay
from cardhall.review import Findings, can_review
from cardhall.rules import Game, Options, get_game
from common import limits, rates
from common.claims import claim
from common.enqueue import enqueue_on_commit
from common.errors import Conflict, RateLimited
from games.models import Match, Review
from games.storage import logs
from players.models import Player

logger = logging.getLogger(__name__)

SLICE_SECONDS: Final = 1.0
LOST_AFTER: Final = timedelta(seconds=60)
FILES_KEPT: Final = timedelta(days=1)


def caller(viewer: Player | None, address: str) -> str:
    """Whose limits a request counts against. Anyone can make a new guest, so a guest counts as its address."""
    if viewer is None or (viewer.is_guest and not viewer.guest_of_id):
        return address
    return f"person {viewer.guest_of_id or viewer.person_id}"


def reviewable(match: Match) -> bool:
    if not (match.over and match.started_at and match.installed):
        return False
    return match.rules.rules_version == match.rules_version and can_review(match.rules)


def of_match(match: Match, asked_by: str) -> Review:
    """The review as far as it has got. It is begun if this is the first time that anyone asks."""
    if not match.over:
        raise Conflict("A match can be reviewed once it is over.")
    if not reviewable(match):
        raise Conflict("This match was never dealt, or this server has no judge for its rules.")
    return _find_or_begin(match.pk, asked_by, match=match, total=match.seq)


def of_file(rules: type[Game], seats: int, seed: str, options: Options, log: Sequence[Stored], asked_by: str) -> Review:
    """The same for a file that has been verified, which shows that its match is over."""
    if not can_review(rules):
        raise Conflict(f"This server has no judge for {rules.title}.")
    recording = [rules.slug, seats, seed, options, log]
    key = hashlib.sha256(orjson.dumps(recording)).hexdigest()
    return _find_or_begin(key, asked_by, recording=recording, total=len(log))


def shown(review: Review) -> tuple[Mapping[str, Any], int]:
    """The JSON and the status of an answer: the review, or its progress."""
    if review.status == Review.Status.FAILED:
        raise Conflict("A fault in the server stopped this review. It can be asked for again tomorrow.")
    if review.status == Review.Status.PENDING:
        return {"done": review.done, "total": review.total}, 202
    return review.findings | {"seats": review.seats}, 200


def _find_or_begin(key: str, asked_by: str, **fields: object) -> Review:
    if found := Review.objects.defer("findings", "recording").filter(key=key).first():
        return found
    if limits.reached(_pending(asked_by).count(), limits.PENDING_REVIEWS):
        raise RateLimited(f"You have {limits.PENDING_REVIEWS} reviews under way. Wait for one to finish.", 10)
    rates.spend(limits.NEW_REVIEWS, asked_by)
    review, _ = Review.objects.get_or_create(key=key, defaults={"asked_by": asked_by, **fields})
    _queue_next(asked_by)
    return review


def _pending(asked_by: str) -> QuerySet[Review]:
    return Review.objects.filter(status=Review.Status.PENDING, asked_by=asked_by)


def _queue_next(asked_by: str) -> None:
    """The newest goes first, since that is the one that the caller is looking at."""
    now, pending = timezone.now(), _pending(asked_by)
    queued = Q(queued_at__gt=now - LOST_AFTER)
    if not pending.filter(queued).exists():
        newest = pending.order_by("-created_at").values_list("pk", flat=True).first()
        for key in claim(pending.filter(~queued, pk=newest), queued_at=now):
            enqueue_on_commit("games.review", key, queue="bulk")


def work_on(key: str) -> None:
    """Judge the next moves. If two workers do the same slice, only the first to finish keeps it and goes on."""
    review = Review.objects.filter(key=key, status=Review.Status.PENDING).first()
    if review is None:
        return
    try:
        changes = _next_slice(review)
    except DatabaseError:
        raise
    except Exception:
        logger.exception("The review failed", extra={"match": key})
        changes = {"status": Review.Status.FAILED, "asked_by": ""}
    if _pending(review.asked_by).filter(key=key, done=review.done).update(queued_at=None, **changes):
        _queue_next(review.asked_by)


def _next_slice(review: Review) -> dict[str, object]:
    if match := review.match:
        recording = [match.game, len(match.seat_states), match.seed, match.options, logs.read(match, 0, review.total)]
    else:
        recording = review.recording
    slug, seats, seed, options, log = recording
    findings, until = Findings(**review.findings), None
    for game in findings.extend(replay(get_game(slug), seats, bytes.fromhex(seed), options, log)):
        until = until or time.monotonic() + SLICE_SECONDS  # catching up with the last slice doesn't count
        if len(findings.chances) == review.total:
            whole = dict(findings.review(game))
            ready = {"status": Review.Status.READY, "done": review.total, "asked_by": "", "recording": None}
            return {**ready, "seats": whole.pop("seats"), "findings": whole}
        if time.monotonic() >= until:
            return {"done": len(findings.chances), "findings": vars(findings)}
    raise ValueError(f"The log has fewer than {review.total} entries.")


def sweep() -> None:
    """Take up the reviews whose task was lost, and forget those of files and those that failed."""
    for asked_by in set(Review.objects.filter(status=Review.Status.PENDING).values_list("asked_by", flat=True)):
        _queue_next(asked_by)
    expiring = Review.objects.filter(Q(match=None) | Q(status=Review.Status.FAILED))
    expiring.filter(created_at__lt=timezone.now() - FILES_KEPT).delete()
