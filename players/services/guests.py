"""Guests that an app makes for its users. The app's account owns them, and may act for them."""

import secrets

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from common import limits, rates
from common.errors import Conflict, NotFound, TooLarge
from players import names
from players.models import Key, Player
from players.workflows import workflows

from . import accounts, keys


@transaction.atomic
def create(owner: Player, display_name: str = "", external_id: str = "") -> tuple[Player, str | None]:
    """A new guest and its key. If a guest has this `external_id` already, that one, unchanged and with no key."""
    accounts.lock_member(owner, "have guests")
    if external_id and (known := of(owner).filter(external_id=external_id).first()):
        return known, None
    if limits.reached(of(owner).count(), limits.GUESTS_PER_PERSON):
        raise TooLarge(f"A person may have {limits.GUESTS_PER_PERSON} guests. Remove one first.")
    rates.spend(limits.NEW_GUESTS, owner.pk)
    guest = Player(name=f"guest-{secrets.token_hex(8)}", is_guest=True, guest_of=owner, display_name=display_name)
    guest.external_id = external_id
    guest.set_unusable_password()
    guest.save()
    return guest, keys.issue(guest)[1]


@transaction.atomic
def change(owner: Player, name: str, changes: dict[str, str]) -> Player:
    Player.objects.select_for_update(no_key=True).get(pk=owner.pk)
    guest, external_id = own(owner, name), changes.get("external_id")
    if external_id and (other := of(owner).filter(external_id=external_id).exclude(pk=guest.pk).first()):
        raise Conflict(f"Your guest {other.name} has that external_id.")
    renamed = changes.get("display_name", guest.display_name) != guest.display_name
    if renamed:
        rates.spend(limits.NEW_GUESTS, owner.pk)  # since it rewrites every match that the guest has played
    for field, value in changes.items():
        setattr(guest, field, value)
    guest.save(update_fields=changes)
    if renamed:
        workflows.renamed(guest)
    return guest


def of(owner: Player) -> QuerySet[Player]:
    return owner.guests.filter(retired_at=None)


def own(owner: Player, name: str) -> Player:
    if guest := of(owner).filter(handle=names.handle(name)).first():
        return guest
    raise NotFound(f"You have no guest named {name[:40]!r}. GET /api/v1/guests lists them.")


def mark_retired(guests: QuerySet[Player]) -> None:
    Key.objects.filter(player__in=guests).delete()
    guests.update(is_active=False, retired_at=timezone.now(), display_name="", external_id="")
