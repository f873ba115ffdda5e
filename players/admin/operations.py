from typing import Any

from axes.models import AccessAttempt
from django.contrib.auth import update_session_auth_hash
from django.db.models import Model
from django.template.defaultfilters import pluralize

from common.admin.forms import Form
from common.admin.operations import Operation, OperationResult
from common.errors import Conflict
from players.models import Key, Player
from players.services import accounts, keys, staff_log
from players.workflows import workflows

from . import forms


def role_of(player: Player) -> str:
    return "superuser" if player.is_superuser else "staff" if player.is_staff else "member"


def _has_account(player: Player) -> bool:
    return player.kind == Player.Kind.PERSON and not player.is_guest and not player.retired_at


class CreatePerson(Operation[Player]):
    slug, title, icon = "add", "Create a person", "person_add"
    explanation = (
        "This works while sign-up is closed. They can change the password on the site, and add their own bots."
    )
    form_class = forms.NewPerson
    for_superusers = slow = True

    def perform(self, given: dict[str, Any]) -> OperationResult:
        return OperationResult("Created the account.", accounts.create_person(given["name"], given["password"]))


class Suspend(Operation[Player]):
    slug, title, icon = "suspend", "Suspend", "block"
    explanation = (
        "The player, and any bots it owns, can't log in or use a key until reinstated. Their matches are resigned and "
        "they are withdrawn from their tournaments, which reinstating does not undo."
    )
    dangerous = True

    def permitted(self) -> bool:
        return self.row != self.operator and (self.operator.is_superuser or not self.row.is_staff)

    def applies(self) -> bool:
        return not (self.row.is_suspended or self.row.retired_at or self.row.is_house)

    def perform(self, given: dict[str, Any]) -> OperationResult:
        workflows.suspend(self.row)
        return OperationResult("Suspended the player.")


class Reinstate(Suspend):
    slug, title, icon = "reinstate", "Reinstate", "undo"
    explanation = (
        "The player and its bots can play again, with the keys and standing entries that they had. A bot that was "
        "suspended in its own right stays suspended."
    )
    dangerous = False

    def applies(self) -> bool:
        return not self.row.is_active and not self.row.retired_at

    def perform(self, given: dict[str, Any]) -> OperationResult:
        workflows.reinstate(self.row)
        return OperationResult("Reinstated the player.")


class ResetPassword(Operation[Player]):
    slug, title, icon = "password", "Reset password", "password"
    explanation = "They are logged out everywhere, and a lock-out for wrong passwords is lifted."
    form_class = forms.NewPassword
    for_superusers = slow = True

    def applies(self) -> bool:
        return _has_account(self.row)

    def perform(self, given: dict[str, Any]) -> OperationResult:
        if not self.applies():
            raise Conflict("Only a person who has signed up has a password.")
        revoked = accounts.set_password(
            self.row, given["password"], keep_keys=not given["revoke_keys"], revoke_bot_keys=given["revoke_bot_keys"]
        )
        accounts.lift_lock_out(self.row.handle)
        if self.row == self.operator:
            update_session_auth_hash(self.request, self.row)
        also = f", and revoked {revoked} key{pluralize(revoked)}" if revoked else ""
        return OperationResult(f"Reset the password{also}.")


class ChangeRole(Operation[Player]):
    slug, title, icon = "role", "Change role", "shield_person"
    explanation = "Staff can see everything in this admin. Their keys can run every tournament and schedule."
    for_superusers = True

    def applies(self) -> bool:
        return _has_account(self.row) and self.row != self.operator

    def form(self, data: Any) -> Form:
        return forms.Role(data, saved={"role": role_of(self.row)})

    def perform(self, given: dict[str, Any]) -> OperationResult:
        was, role = role_of(self.row), given["role"]
        accounts.set_role(self.operator, self.row, staff=role == "staff", superuser=role == "superuser")
        if role == was:
            raise Conflict(f"The role is {role} already. Nothing was changed.")
        return OperationResult(f"Changed the role from {was} to {role}.")


class Revoke(Operation[Key]):
    slug, title, icon = "revoke", "Revoke", "key_off"
    explanation = "The key stops working at once, and for good. Its holder, or a bot's owner, can get another."
    dangerous = True

    def permitted(self) -> bool:
        holder = self.row.player
        return self.operator.is_superuser or holder == self.operator or not holder.is_staff

    def perform(self, given: dict[str, Any]) -> OperationResult:
        keys.revoke(self.row)
        return OperationResult(f"Revoked the key {self.row}", self.row.player)


class Lift(Operation[AccessAttempt]):
    slug, title, icon = "lift", "Lift lock-out", "lock_open"
    explanation = "The wrong passwords that were given for this name are forgotten, so it can be tried again at once."
    for_superusers = True

    def perform(self, given: dict[str, Any]) -> OperationResult:
        name = self.row.username or ""
        accounts.lift_lock_out(name)
        return OperationResult(staff_log.lifted_message(name), Player.objects.filter(handle=name).first())

    def describe(self, row: Model) -> str:
        return (row.username or "") if isinstance(row, AccessAttempt) else str(row)
