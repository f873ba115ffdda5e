from django import forms

from common import limits
from common.pages.forms import Form, Line
from players.models import Player

_NAME_RULE = "2 to 32 letters, digits, hyphens or underscores."
_PASSWORD_RULE = "At least 8 characters, and not a common one."


def _name(autocomplete: str, help_text: str = "") -> forms.CharField:
    hints = {"autocomplete": autocomplete, "autocapitalize": "none", "spellcheck": "false"}
    return forms.CharField(max_length=100, help_text=help_text, widget=forms.TextInput(hints))


def _password(label: str, *, new: bool = False) -> forms.CharField:
    return forms.CharField(
        label=label,
        max_length=limits.PASSWORD_LENGTH,
        strip=False,
        help_text=_PASSWORD_RULE if new else "",
        widget=forms.PasswordInput({"autocomplete": "new-password" if new else "current-password"}),
    )


class LogIn(Form):
    name = _name("username")
    password = _password("Password")


class SignUp(Form):
    name = _name("username", _NAME_RULE)
    password = _password("Password", new=True)


class ChangePassword(Form):
    current = _password("Current password")
    password = _password("New password", new=True)
    keep_keys = forms.BooleanField(
        label="Keep my API keys", required=False, help_text="Otherwise they are revoked, in case one was stolen."
    )
    revoke_bot_keys = forms.BooleanField(
        label="Revoke my bots' keys too",
        required=False,
        help_text="If someone else has been in your account. Each bot stops until you give it a new key.",
    )


class DeleteAccount(Form):
    current = _password("Your password")


class NewBot(Form):
    name = _name("off", _NAME_RULE)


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
