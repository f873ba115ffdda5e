from django import forms

from cardhall.bots import house_bots
from cardhall.rules import GAMES
from common.pages.forms import Form, Line
from hosting import limits

from . import source


def _games() -> list[tuple[str, str]]:
    return [(slug, game.title) for slug, game in GAMES.items()]


def _opponents() -> list[tuple[str, str]]:
    return list({name: name for slug in GAMES for name in house_bots(slug)}.items())


class Code(Form):
    code = forms.CharField(
        label="bot.py",
        strip=False,
        widget=forms.Textarea({"rows": 22, "spellcheck": "false", "autocapitalize": "off", "autocomplete": "off"}),
        error_messages={"required": "The file is empty."},
    )
    base = forms.IntegerField(required=False, min_value=1, max_value=2**31 - 1, widget=forms.HiddenInput)
    """The version that was newest when the work began. Its other files go with this `bot.py`."""
    game = forms.ChoiceField(choices=_games)
    opponent = forms.ChoiceField(label="Against", choices=_opponents, initial="house:eager")
    label = Line(label="Label (optional)", required=False, max_length=limits.LABEL_LENGTH)

    def clean_code(self) -> str:
        """A browser sends every line's end as CRLF."""
        code = str(self.cleaned_data["code"]).replace("\r\n", "\n")
        if not source.fits(code):
            raise forms.ValidationError(source.TOO_LONG)
        return code


class File(Form):
    prefix = "upload"

    file = forms.FileField(
        label="Upload a file",
        help_text="A .py or .wasm file, or a .zip of bot.py or bot.wasm with its other files.",
    )
    label = Line(label="Its label (optional)", required=False, max_length=limits.LABEL_LENGTH)
