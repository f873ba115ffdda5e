from typing import Any

from axes.models import AccessAttempt
from django.contrib.auth import update_session_auth_hash

from common.admin.forms import Form
from common.admin.operations import Operation, OperationResult
from players.models import Key, Player
from players.pages.mailed_links import mailed_link
from players.services import staff_actions
from players.workflows import moderation, workflows

from . import forms


class _OnPlayer(Operation[Player]):
    def permitted(self) -> bool:
        return super().permitted() and staff_actions.outranks(self.operator, self.row)


def _link_for(operation: Operation[Player], person: Player) -> str:
    link = mailed_link(operation.request, "new-password", staff_actions.make_password_key(operation.operator, person))
    return f"Give {person} this link, which is shown only now: {link}"


class CreatePerson(Operation[Player]):
    slug, title, icon = "add", "Create a person", "person_add"
    explanation = (
        "This works while sign-up is closed. Leave the password empty to get a link with which they choose it."
    )
    form_class = forms.NewPerson
    for_superusers = slow = True

    def perform(self, given: dict[str, Any]) -> OperationResult:
        person = staff_actions.create_person(self.operator, given["name"], given["password"] or None)
        return OperationResult("Created the account." if given["password"] else _link_for(self, person), person)


class Rename(_OnPlayer):
    slug, title, icon = "rename", "Rename", "edit"
    explanation = (
        "The new name replaces the old one on the whole site, in past matches too. Results and keys stay as they are. "
        "No one can take the old name, but a person can still log in with it."
    )
    slow = True

    def applies(self) -> bool:
        return self.row.can_be_renamed

    def form(self, data: Any) -> Form:
        return forms.NewName(data, initial={"name": f"{self.row.kind}-{self.row.pk}"})

    def perform(self, given: dict[str, Any]) -> OperationResult:
        return OperationResult(moderation.rename(self.operator, self.row, given["name"]))


class HideLabel(_OnPlayer):
    slug, title, icon = "hide", "Hide a version's label", "visibility_off"
    explanation = "The label is replaced on the whole site, in past matches too. The version keeps its results."
    slow = True

    def applies(self) -> bool:
        return self.row.is_bot

    def form(self, data: Any) -> Form:
        return forms.Label(data, labels=moderation.version_labels(self.row))

    def perform(self, given: dict[str, Any]) -> OperationResult:
        return OperationResult(moderation.hide_version_label(self.operator, self.row, given["label"]))


class Suspend(_OnPlayer):
    slug, title, icon = "suspend", "Suspend", "block"
    dangerous = True

    def permitted(self) -> bool:
        return super().permitted() and self.row != self.operator

    def applies(self) -> bool:
        return not (self.row.is_suspended or self.row.retired_at or self.row.is_house)

    def explain(self) -> str:
        return "\n\n".join(moderation.effects_of_suspending(self.row))

    def perform(self, given: dict[str, Any]) -> OperationResult:
        return OperationResult(workflows.suspend(self.row, self.operator))


class Reinstate(_OnPlayer):
    slug, title, icon = "reinstate", "Reinstate", "undo"
    explanation = (
        "The player, its bots and its guests can play again, with the keys and entries that they still have. Schedules "
        "that the suspension paused go on. A bot that was suspended in its own right stays suspended."
    )

    def applies(self) -> bool:
        return not self.row.is_active and not self.row.retired_at

    def perform(self, given: dict[str, Any]) -> OperationResult:
        return OperationResult(workflows.reinstate(self.row, self.operator))


class PasswordLink(_OnPlayer):
    slug, title, icon = "link", "Make a password link", "link"
    explanation = (
        "Whoever opens the link can choose this person's password, so make sure who is asking. It works once, and for "
        "three days. Until then, the old password works."
    )

    def applies(self) -> bool:
        return self.row.is_member and self.row.is_active

    def perform(self, given: dict[str, Any]) -> OperationResult:
        return OperationResult(_link_for(self, self.row))


class ResetPassword(_OnPlayer):
    slug, title, icon = "password", "Reset password", "password"
    explanation = "They are logged out everywhere, and a lock-out for wrong passwords is lifted."
    form_class = forms.NewPassword
    for_superusers = slow = True

    def applies(self) -> bool:
        return self.row.is_member

    def perform(self, given: dict[str, Any]) -> OperationResult:
        choices = {"keep_keys": not given["revoke_keys"], "revoke_bot_keys": given["revoke_bot_keys"]}
        done = staff_actions.reset_password(self.operator, self.row, given["password"], **choices)
        if self.row == self.operator:
            update_session_auth_hash(self.request, self.row)
        return OperationResult(done)


class ChangeRole(_OnPlayer):
    slug, title, icon = "role", "Change role", "shield_person"
    explanation = "Staff can see everything in this admin. Their keys can run every tournament and schedule."
    for_superusers = True

    def applies(self) -> bool:
        return self.row.is_member and self.row != self.operator

    def form(self, data: Any) -> Form:
        return forms.Role(data, saved={"role": self.row.role})

    def perform(self, given: dict[str, Any]) -> OperationResult:
        return OperationResult(staff_actions.set_role(self.operator, self.row, given["role"]))


class Revoke(Operation[Key]):
    slug, title, icon = "revoke", "Revoke", "key_off"
    explanation = "The key stops working at once, and for good. Its holder, or a bot's owner, can get another."
    dangerous = True

    def permitted(self) -> bool:
        return staff_actions.outranks(self.operator, self.row.player)

    def perform(self, given: dict[str, Any]) -> OperationResult:
        return OperationResult(staff_actions.revoke_key(self.operator, self.row), self.row.player)


class Lift(Operation[AccessAttempt]):
    slug, title, icon = "lift", "Lift lock-out", "lock_open"
    explanation = "The wrong passwords that were given for this name are forgotten, so it can be tried again at once."
    for_superusers = True

    def perform(self, given: dict[str, Any]) -> OperationResult:
        person = Player.objects.filter(handle=self.row.username).first()
        return OperationResult(staff_actions.lift_lock_out(self.operator, self.row), person)
