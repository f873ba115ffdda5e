"""Organisers keep what was handed in, whatever its owner does after the deadline."""

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from hosting.services import versions
from players.models import Player
from tournaments.models import Entry, KeptCode, Terms

from . import freezing


def keep(entries: Iterable[Entry]) -> None:
    """Call it before these entries go, or their owner does."""
    until = timezone.now() + timedelta(days=Terms.CODE_KEPT_DAYS)
    for entry in entries:
        tournament, owner = entry.tournament, entry.player.owner
        if not (tournament.hosted_only and entry.hosted_version and owner):
            continue
        if freezing.is_past(freezing.deadline_of(tournament, owner.pk)):
            kept = {"owner_name": owner.name, "until": until}
            tournament.kept_code.get_or_create(version=entry.hosted_version, defaults=kept)


def delete_the_rest(owner: Player) -> None:
    """Of a deleted account's code."""
    kept = KeptCode.objects.filter(version__bot__owner=owner).values_list("version", flat=True)
    versions.delete_all_code(owner, but=list(kept))


@transaction.atomic
def delete_expired() -> None:
    expired = KeptCode.objects.filter(until__lte=timezone.now())
    deleted = list(Player.objects.filter(pk__in=expired.values("version__bot__owner")).exclude(retired_at=None))
    expired.delete()
    for owner in deleted:
        delete_the_rest(owner)
