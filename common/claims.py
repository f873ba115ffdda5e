"""Claiming rows for a while, so that two processes don't take up the same work."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet


def claim(free: QuerySet[Any], **changes: object) -> list[Any]:
    """Save `changes` to the `free` rows, and return their primary keys.

    The changes set a time column, which keeps a row out of `free` until the claim lapses. So if the process dies,
    another takes the work up. A row that someone else has locked is skipped, so a claim never waits or deadlocks.
    """
    if not free.exists():  # on SQLite, even an empty transaction would take the write lock
        return []
    with transaction.atomic():
        keys = list(free.select_for_update(skip_locked=True, no_key=True).values_list("pk", flat=True))
        free.model._base_manager.filter(pk__in=keys).update(**changes)
    return keys
