"""People's names and passwords, logging in, and leaving."""

import secrets

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from axes.models import AccessAttempt
from django.contrib.auth import authenticate, password_validation
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.http import HttpRequest
from django.utils import timezone

from common import limits, rates
from common.errors import Conflict, Forbidden, Invalid, NotAuthenticated, RateLimited
from players import names
from players.models import FormerName, Key, Player

from . import staff_log

LOCKED_OUT = RateLimited(
    f"{limits.WRONG_PASSWORDS.most} wrong passwords in a row. Wait {limits.WRONG_PASSWORDS.seconds // 60} minutes.",
    limits.WRONG_PASSWORDS.seconds,
)


def check_name_is_free(name: str) -> None:
    handles = [names.handle(name), names.tombstone(name)]
    if Player.objects.filter(handle__in=handles).exists() or FormerName.objects.filter(pk__in=handles).exists():
        raise _taken(name)


def _taken(name: str) -> Conflict:
    return Conflict(f"The name {name} is taken. Choose another.")


def register(player: Player) -> Player:
    """Save a person or bot under a name that no one has ever had."""
    player.name = names.check(player.name)
    player.handle = names.handle(player.name)
    check_name_is_free(player.name)
    try:
        with transaction.atomic():
            player.save()
    except IntegrityError:
        raise _taken(player.name) from None
    return player


def lock_member(caller: Player, action: str) -> None:
    """Refuse a bot or a guest. The lock lets a quota count what the caller has, until the transaction ends."""
    if not caller.is_member:
        raise Forbidden(f"Only a person who has signed up can {action}. Use that person's key.")
    Player.objects.select_for_update(no_key=True).get(pk=caller.pk)


def create_first_admin() -> tuple[str, str] | None:
    """Its name and password, or None if there is an admin already."""
    if Player.objects.filter(is_superuser=True).exists():
        return None
    taken = Player.objects.filter(handle__in=["admin", names.tombstone("admin")]).exists()
    name, password = f"admin-{secrets.token_hex(2)}" if taken else "admin", secrets.token_urlsafe(15)
    Player.objects.create_superuser(name, password)
    return name, password


def lift_lock_out(name: str) -> None:
    """Forget the wrong passwords that were given for a name, from every address."""
    AccessAttempt.objects.filter(username=name).delete()


def choose_password(person: Player, password: str | None) -> None:
    """With None, no password works."""
    if len(password or "") > limits.PASSWORD_LENGTH:
        raise Invalid({"password": f"Use {limits.PASSWORD_LENGTH} characters at most."})
    try:
        if password is not None:
            password_validation.validate_password(password, person)
    except ValidationError as error:
        raise Invalid({"password": " ".join(error.messages)}) from None
    person.set_password(password)


def set_password(person: Player, password: str, *, keep_keys: bool = False, revoke_bot_keys: bool = False) -> int:
    """Returns how many keys it revoked: whoever knew the old password could have made one."""
    choose_password(person, password)  # hashing is slow, so it comes before the transaction
    holders = Q(player=person) if not keep_keys else Q(pk=None)
    if revoke_bot_keys:
        holders |= Q(player__owner=person) | Q(player__guest_of=person)
    with transaction.atomic():
        person.save(update_fields=["password"])
        return Key.objects.filter(holders).delete()[0]


def log_in(request: HttpRequest, name: str, password: str) -> Player:
    """The person with this name and password. Wrong guesses count toward a lock-out, wherever they are made."""
    rates.spend(limits.PASSWORD_CHECKS, rates.client_address(request))
    person = authenticate(request, username=name, password=password)
    if getattr(request, "axes_locked_out", False):
        raise LOCKED_OUT
    if not isinstance(person, Player):
        raise NotAuthenticated("Wrong name or password, or the account is suspended.")
    return person


def mark_retired(player: Player) -> None:
    player.is_active, player.retired_at, player.online_until = False, player.retired_at or timezone.now(), None
    player.webhook_url = player.webhook_secret = ""
    player.save()
    player.keys.all().delete()


def anonymise(person: Player) -> None:
    """Take away a person's login and name. No one can have the name again."""
    old_handle = person.handle
    person.handle, person.name = names.tombstone(person.name), f"deleted:{person.pk}"
    person.is_staff = person.is_superuser = False
    person.last_login = None
    EmailAddress.objects.filter(user=person).delete()
    SocialAccount.objects.filter(user=person).delete()
    person.set_unusable_password()
    person.save()
    lift_lock_out(old_handle)
    staff_log.replace_name(person, old_handle)


def set_suspended(player: Player, suspended: bool) -> None:
    """Its bots and guests follow, except those that are retired, or suspended in their own right."""
    player.is_suspended, player.is_active = suspended, not suspended
    player.suspensions += suspended
    player.save(update_fields=["is_suspended", "is_active", "suspensions"])
    owned = Player.objects.filter(Q(owner=player) | Q(guest_of=player), retired_at=None, is_suspended=False)
    owned.update(is_active=player.is_active)
