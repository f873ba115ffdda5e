from typing import Any

from django import forms
from unfold.forms import AuthenticationForm

from common import limits, rates
from common.admin.forms import Form
from common.pages.forms import Line
from players.models import Player
from players.pages.forms import NAME_RULE, password_field
from players.workflows import moderation


class LogIn(AuthenticationForm):  # type: ignore[misc]
    """Shares its allowance with the API's and the site's log-ins. django-axes counts the wrong guesses."""

    def clean(self) -> Any:
        rates.spend(limits.PASSWORD_CHECKS, rates.client_address(self.request))
        return super().clean()


class NewPerson(Form):
    name = forms.CharField(help_text=NAME_RULE)
    password = password_field("Password", new=True, required=False)


class NewName(Form):
    name = Line(label="New name", max_length=32)

    def __init__(self, data: Any, row: Player) -> None:
        super().__init__(data, row)
        self.initial = {"name": f"{row.kind}-{row.pk}"}


class Label(Form):
    label = forms.ChoiceField()

    def __init__(self, data: Any, row: Player) -> None:
        super().__init__(data, row)
        labels = moderation.version_labels(row)
        self.fields["label"].choices = [(label, label) for label in labels]  # type: ignore[attr-defined]


class NewPassword(Form):
    password = password_field("Password", new=True)
    revoke_keys = forms.BooleanField(
        label="Revoke their keys", required=False, initial=True, help_text="Whoever knew the password could make one."
    )
    revoke_bot_keys = forms.BooleanField(
        label="Revoke their bots' and guests' keys too",
        required=False,
        help_text="Each bot stops until it is given a new key.",
    )


class Role(Form):
    edits_row = True
    role = forms.ChoiceField(
        widget=forms.RadioSelect,
        choices=[
            ("member", "Member: plays, and has no admin"),
            ("staff", "Staff: runs tournaments, schedules and matches, and moderates members"),
            ("superuser", "Superuser: also creates people, resets passwords and gives roles"),
        ],
    )
