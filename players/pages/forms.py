from django import forms

from common import limits
from common.pages.forms import Form, Line
from players.models import Player

NAME_RULE = "2 to 32 letters, digits, hyphens or underscores."
_PASSWORD_RULE = "At least 8 characters, and not a common one."


def name_field(autocomplete: str, help_text: str = "") -> forms.CharField:
    hints = {"autocomplete": autocomplete, "autocapitalize": "none", "spellcheck": "false"}
    return forms.CharField(label="Name", max_length=100, help_text=help_text, widget=forms.TextInput(hints))


def password_field(label: str, *, new: bool = False, required: bool = True) -> forms.CharField:
    return forms.CharField(
        label=label,
        required=required,
        max_length=limits.PASSWORD_LENGTH,
        strip=False,
        help_text=_PASSWORD_RULE if new else "",
        widget=forms.PasswordInput({"autocomplete": "new-password" if new else "current-password"}),
    )


class ChangePassword(Form):
    current = password_field("Current password")
    password = password_field("New password", new=True)
    keep_keys = forms.BooleanField(
        label="Keep my API keys", required=False, help_text="Otherwise they are revoked, in case one was stolen."
    )
    revoke_bot_keys = forms.BooleanField(
        label="Revoke my bots' and guests' keys too",
        required=False,
        help_text="If someone else has been in your account. Each bot stops until you give it a new key.",
    )


class DeleteAccount(Form):
    current = password_field("Your password")


class DeleteAccountWithoutPassword(Form):
    name = name_field("off", "Type it to confirm.")


class CommandKey(Form):
    hint = forms.RegexField(r"^ch_[0-9a-f]{6}$")
    digest = forms.RegexField(r"^[0-9a-f]{64}$")


class NewBot(Form):
    name = name_field("off", NAME_RULE)


class BotSettings(Form):
    version = Line(max_length=40, required=False, help_text="Any label. Strength is measured afresh for each version.")
    webhook_url = forms.CharField(
        label="Webhook address",
        max_length=500,
        required=False,
        help_text="Leave it empty if the bot dials out, as “cardhall run” does.",
    )
    max_matches = forms.IntegerField(
        label="Matches at once",
        min_value=1,
        max_value=limits.OPEN_MATCHES,
        help_text="Tournaments and strangers give it no more than this.",
    )
    accepts = forms.ChoiceField(
        label="Who may challenge it", choices=[(Player.Accepts.OWNER, "Only me"), (Player.Accepts.ANYONE, "Anyone")]
    )
    ladder = forms.BooleanField(
        label="Play on the ladder",
        required=False,
        help_text="While it is hosted or online, it is dealt rated matches until each new version is placed.",
    )
