"""Who may sign up, and making their account. An invitation is any secret that lets one account past closed sign-up."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from common import limits, rates
from common.errors import Conflict, Forbidden
from players import names
from players.models import Player
from players.workflows import workflows

from . import accounts, keys


def is_open(invitation: str = "", *, by_provider: bool = False) -> bool:
    return by_provider if settings.SIGN_UP_BY_OIDC_ONLY else bool(settings.SIGN_UP) or _is_unused(invitation)


def _is_unused(invitation: str) -> bool:
    return bool(invitation) and not Player.objects.filter(invitation=keys.digest(invitation)).exists()


def create_member(
    name: str, password: str | None, address: str, *, guest: Player | None = None, invitation: str = ""
) -> Player:
    """`password` is None for someone whom the OpenID provider vouches for. A guest keeps its matches and seats."""
    name = names.check(name)
    invited = _is_unused(invitation)  # if two use it at once, the column's uniqueness refuses the second
    _admit(address, is_open(invitation, by_provider=password is None))
    person = Player.objects.get(pk=guest.pk) if guest else Player()
    person.name, person.is_guest = name, False
    person.invitation = keys.digest(invitation) if invited else None
    accounts.choose_password(person, password)
    with transaction.atomic():
        accounts.register(person)
        if guest:
            workflows.renamed(person)
    return person


def create_guest(address: str, idempotency_key: str = "") -> Player:
    """The name follows from the key, so a form that is sent twice before its session cookie arrives has one guest."""
    _admit(address, is_open())
    digits = salted_hmac("guest", idempotency_key or secrets.token_hex(), algorithm="sha256").hexdigest()
    guest = Player(name=f"guest-{digits[:10]}", is_guest=True)
    guest.set_unusable_password()
    try:
        return accounts.register(guest)
    except Conflict:
        just_made = Player.objects.filter(is_guest=True, created_at__gt=timezone.now() - timedelta(minutes=1))
        return just_made.filter(name=guest.name).first() or create_guest(address)


def _admit(address: str, allowed: bool) -> None:
    if not allowed and settings.SIGN_UP_BY_OIDC_ONLY:
        raise Forbidden(f"Sign up on the site, with {settings.OIDC_NAME}. Then `cardhall login` gives you a key.")
    if not allowed:
        raise Forbidden("Sign-up is closed here. Ask the operator for an account.")
    rates.spend(limits.SIGN_UPS, address)
