from functools import partial

from axes.models import AccessAttempt
from django.contrib.auth import update_session_auth_hash

from common.admin.operations import Operation, Outcome, StaffRequest
from players.models import Key, Player
from players.pages.mailed_links import mailed_link
from players.services import staff_actions
from players.services.staff_actions import outranks
from players.workflows import moderation, workflows

from . import forms

_on_player = partial(Operation, permitted=outranks)
_for_superusers = partial(Operation, permitted=lambda operator, _: operator.is_superuser)


def _link_for(request: StaffRequest, person: Player) -> str:
    link = mailed_link(request, "new-password", staff_actions.make_password_key(request.user, person))
    return f"Give {person} this link, which is shown only now: {link}"


@_for_superusers("add", "Create a person", "person_add", form=forms.NewPerson, slow=True)
def create_person(request: StaffRequest, row: None, name: str, password: str) -> Outcome:
    """This works while sign-up is closed. Leave the password empty to get a link with which they choose it."""
    person = staff_actions.create_person(request.user, name, password or None)
    return "Created the account." if password else _link_for(request, person), person


@_on_player("rename", "Rename", "edit", form=forms.NewName, applies=lambda _, player: player.can_be_renamed, slow=True)
def rename(request: StaffRequest, player: Player, name: str) -> Outcome:
    """The new name replaces the old one on the whole site, in past matches too. Results and keys stay as they are.
    No one can take the old name, but a person can still log in with it.
    """
    return moderation.rename(request.user, player, name)


@_on_player(
    "hide",
    "Hide a version's label",
    "visibility_off",
    form=forms.Label,
    applies=lambda _, player: player.is_bot,
    slow=True,
)
def hide_label(request: StaffRequest, bot: Player, label: str) -> Outcome:
    """The label is replaced on the whole site, in past matches too. The version keeps its results."""
    return moderation.hide_version_label(request.user, bot, label)


@Operation(
    "suspend",
    "Suspend",
    "block",
    permitted=lambda operator, player: outranks(operator, player) and player != operator,
    applies=lambda _, player: not (player.is_suspended or player.retired_at or player.is_house),
    effects=lambda player: moderation.effects_of_suspending(player),
    dangerous=True,
)
def suspend(request: StaffRequest, player: Player) -> Outcome:
    return workflows.suspend(player, request.user)


@_on_player("reinstate", "Reinstate", "undo", applies=lambda _, player: not player.is_active and not player.retired_at)
def reinstate(request: StaffRequest, player: Player) -> Outcome:
    """The player, its bots and its guests can play again, with the keys and entries that they still have. Schedules
    that the suspension paused go on. A bot that was suspended in its own right stays suspended.
    """
    return workflows.reinstate(player, request.user)


@_on_player("link", "Make a password link", "link", applies=lambda _, player: player.is_member and player.is_active)
def password_link(request: StaffRequest, person: Player) -> Outcome:
    """Whoever opens the link can choose this person's password, so make sure who is asking. It works once, and for
    three days. Until then, the old password works.
    """
    return _link_for(request, person)


@_for_superusers(
    "password",
    "Reset password",
    "password",
    form=forms.NewPassword,
    applies=lambda _, player: player.is_member,
    slow=True,
)
def reset_password(
    request: StaffRequest, person: Player, password: str, revoke_keys: bool, revoke_bot_keys: bool
) -> Outcome:
    """They are logged out everywhere, and a lock-out for wrong passwords is lifted."""
    choices = {"keep_keys": not revoke_keys, "revoke_bot_keys": revoke_bot_keys}
    done = staff_actions.reset_password(request.user, person, password, **choices)
    if person == request.user:
        update_session_auth_hash(request, person)
    return done


@_for_superusers(
    "role",
    "Change role",
    "shield_person",
    form=forms.Role,
    applies=lambda operator, player: player.is_member and player != operator,
)
def change_role(request: StaffRequest, person: Player, role: str) -> Outcome:
    """Staff can see everything in this admin. Their keys can run every tournament and schedule."""
    return staff_actions.set_role(request.user, person, role)


@Operation("revoke", "Revoke", "key_off", permitted=lambda staff, key: outranks(staff, key.player), dangerous=True)
def revoke(request: StaffRequest, key: Key) -> Outcome:
    """The key stops working at once, and for good. Its holder, or a bot's owner, can get another."""
    return staff_actions.revoke_key(request.user, key), key.player


@_for_superusers("lift", "Lift lock-out", "lock_open")
def lift(request: StaffRequest, attempt: AccessAttempt) -> Outcome:
    """The wrong passwords that were given for this name are forgotten, so it can be tried again at once."""
    return staff_actions.lift_lock_out(request.user, attempt), Player.objects.filter(handle=attempt.username).first()
