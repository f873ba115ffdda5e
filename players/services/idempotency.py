"""The Idempotency-Key header: a request that creates something can be sent again safely."""

import hashlib
from collections.abc import Callable
from datetime import timedelta

import orjson
from django.db import transaction
from django.utils import timezone

from common.errors import Conflict, Invalid
from players.models import IdempotencyKey, Player

KEPT_FOR = timedelta(days=1)
_KEY_LENGTH = 255


def create_once(player: Player, key: str | None, request: object, create: Callable[[], str]) -> str:
    """The id of what `create` makes, or made the first time that this player sent this key."""
    if not key:
        return create()
    if len(key) > _KEY_LENGTH or not key.isprintable():
        raise Invalid({"Idempotency-Key": f"Use {_KEY_LENGTH} printable characters at most."})
    digest = hashlib.sha256(orjson.dumps(request, option=orjson.OPT_SORT_KEYS)).hexdigest()
    with transaction.atomic():
        IdempotencyKey.objects.filter(player=player, key=key, created_at__lt=timezone.now() - KEPT_FOR).delete()
        # A twin request blocks here, on the unique constraint, until this one commits.
        stored, first = IdempotencyKey.objects.get_or_create(
            player=player, key=key, defaults={"request_digest": digest}
        )
        if first:
            stored.created_id = create()
            stored.save(update_fields=["created_id"])
        elif stored.request_digest != digest:
            raise Conflict("This Idempotency-Key was used for a different request. Use a new key.")
    return stored.created_id


def forget_old() -> None:
    IdempotencyKey.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
