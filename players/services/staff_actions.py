"""What staff do to other people's accounts. Each is recorded, and most return the words of that record."""

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from axes.models import AccessAttempt
from django.db import transaction
from django.template.defaultfilters import pluralize

from common.errors import Conflict, Forbidden, Invalid
from players import names
from players.models import FormerName, Key, Player

from . import accounts, staff_log


def outranks(caller: Player, player: Player) -> bool:
    """Only a superuser acts against other staff."""
    return caller.is_superuser or (caller.is_staff and (player == caller or not player.is_staff))


def create_person(caller: Player, name: str, password: str | None) -> Player:
    """Whether or not sign-up is open."""
    person = Player(name=names.check(name))
    accounts.choose_password(person, password)
    with transaction.atomic():
        staff_log.record(caller, accounts.register(person), "Created the account.")
    return person


def set_role(caller: Player, person: Player, role: str) -> str:
    """No one changes their own role, so the last superuser stays one."""
    if not caller.is_superuser or caller == person:
        raise Forbidden("Only another superuser may change someone's role.")
    _check_is_member(person)
    if (was := person.role) == role:
        raise Conflict(f"The role is {role} already. Nothing was changed.")
    person.is_staff, person.is_superuser = role != "member", role == "superuser"
    person.save(update_fields=["is_staff", "is_superuser"])
    return staff_log.record(caller, person, f"Changed the role from {was} to {role}.")


def reset_password(caller: Player, person: Player, password: str, *, keep_keys: bool, revoke_bot_keys: bool) -> str:
    _check_is_member(person)
    revoked = accounts.set_password(person, password, keep_keys=keep_keys, revoke_bot_keys=revoke_bot_keys)
    accounts.lift_lock_out(person.handle)
    also = f", and revoked {revoked} key{pluralize(revoked)}" if revoked else ""
    return staff_log.record(caller, person, f"Reset the password{also}.")


def make_password_key(caller: Player, person: Player) -> str:
    """The secret of a link with which a person chooses a password. It works once, and for three days."""
    _check_is_member(person)
    staff_log.record(caller, person, "Made a link for choosing a password.")
    return f"{user_pk_to_url_str(person)}-{default_token_generator.make_token(person)}"


def revoke_key(caller: Player, key: Key) -> str:
    key.delete()
    return staff_log.record(caller, key.player, f"Revoked the key {key}")


def lift_lock_out(caller: Player, attempt: AccessAttempt) -> str:
    name = attempt.username or ""
    accounts.lift_lock_out(name)
    about = Player.objects.filter(handle=name).first()
    return staff_log.record(caller, about or attempt, staff_log.lifted_message(name), called="" if about else name)


@transaction.atomic
def rename(caller: Player, player: Player, name: str) -> str:
    """Of an app's guest, this changes the name that the app gave it. `workflows.moderation` sees to the copies."""
    player.refresh_from_db(from_queryset=Player.objects.select_for_update(no_key=True))
    if not player.can_be_renamed:
        raise Conflict("This player's name was made by the server.")
    was = player.display_name if player.guest_of_id else player.name
    if name == was:
        raise Invalid({"name": "That is its name already."})
    if player.guest_of_id:
        player.display_name = name
        player.save(update_fields=["display_name"])
    else:
        player.name = name
        FormerName.objects.create(tombstone=names.tombstone(was), player=accounts.register(player))
    return staff_log.record(caller, player, f"{staff_log.RENAMED} from “{was}” to “{name}”.")


def _check_is_member(player: Player) -> None:
    if not player.is_member:
        raise Conflict("Only a person who has signed up has a password and a role.")
