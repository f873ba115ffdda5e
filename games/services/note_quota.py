"""Keeping each person's notes within a quota of bytes. A note never costs a move, so the oldest make room later."""

from datetime import timedelta

from django.db.models import Sum
from django.db.models.functions import Coalesce
from django.utils import timezone

from common import limits
from games import access
from games.models import NoteBatch
from players.models import Player

_LATELY = timedelta(minutes=1)  # several runs of the clean-up


def delete_oldest() -> None:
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
