"""The editor on a bot's page, and its two buttons: Try and Submit."""

from importlib.resources import files
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from cardhall.sandbox import Upload
from cardhall.sandbox.folders import MAIN
from common import uptime
from common.pages.forms import Form, Line
from games.pages.forms import GAME_CHOICES, HOUSE_CHOICES
from games.services import maintenance
from hosting import limits, selectors, uploads
from hosting.models import Version
from hosting.services import tries, versions
from players.models import Player
from players.pages.idempotency import create_once
from players.pages.visitors import members_only
from players.selectors import own_bot

from . import source


class Code(Form):
    code = forms.CharField(
        label="bot.py",
        strip=False,
        widget=forms.Textarea({"rows": 22, "spellcheck": "false", "autocapitalize": "off", "autocomplete": "off"}),
        error_messages={"required": "The file is empty."},
    )
    base = forms.IntegerField(required=False, min_value=1, max_value=2**31 - 1, widget=forms.HiddenInput)
    """The version that was newest when the work began. Its other files go with this `bot.py`."""
    game = forms.ChoiceField(choices=GAME_CHOICES)
    opponent = forms.ChoiceField(label="Against", choices=HOUSE_CHOICES, initial="house:eager")
    label = Line(label="Label (optional)", required=False, max_length=limits.LABEL_LENGTH)

    def clean_code(self) -> str:
        """A browser sends every line's end as CRLF."""
        code = str(self.cleaned_data["code"]).replace("\r\n", "\n")
        if not source.fits(code):
            raise forms.ValidationError(source.TOO_LONG)
        return code


def panel(bot: Player, form: Code | None = None, game: str | None = None) -> dict[str, Any]:
    """It opens the newest version's `bot.py`, rejected or not, since that is the one being worked on."""
    newest = selectors.newest_with_code(bot)
    own = selectors.files_of(newest) if newest and newest.is_python else {}
    code = source.to_text(own[MAIN]) if MAIN in own else None
    starter = files("cardhall.bots").joinpath("starter.py").read_text("utf-8")
    initial = {"code": starter if code is None else code, "base": newest and newest.number, "game": game}
    return {
        "bot": bot,
        "form": form or Code(initial=initial),
        "newest": newest,
        "editable": code is not None,
        "other_files": max(0, len(own) - 1),
        "most_bytes": source.EDITABLE_BYTES,
        "too_long": source.TOO_LONG,
    }


@members_only
def edit(request: HttpRequest, person: Player, name: str) -> HttpResponse:
    bot, form = own_bot(person, name), Code.of(request)
    if form.is_valid():
        with form.showing_problems():
            given = form.cleaned_data
            upload = _with_other_files(bot, given["base"], given["code"])
            if request.POST.get("do") == "submit":
                newest = selectors.newest_with_code(bot)
                if newest and (newest.number or 0) > (given["base"] or 0) and newest.code_hash != upload.code_hash:
                    return _ask_before_replacing(request, bot, newest)
                return submit(request, person, bot, upload, given["label"])
            game, opponent = given["game"], given["opponent"]
            match_id = create_once(request, person, lambda: tries.start(person, bot, upload, game, opponent).pk)
            return redirect("bot-try", bot.name, match_id)
    return render(request, "hosting/editor_page.html", panel(bot, form if form.is_bound else None))


def _with_other_files(bot: Player, base: int | None, code: str) -> Upload:
    files = selectors.files_of(selectors.get_version(bot, base)) if base else {}
    files = files if MAIN in files else {}
    return uploads.from_texts({**files, MAIN: source.to_bytes(code, files.get(MAIN, b""))}, "code")


def _ask_before_replacing(request: HttpRequest, bot: Player, newest: Version) -> HttpResponse:
    """Show the same code again, based now on the newest version, so that a second Submit goes through."""
    form = Code(request.POST.dict() | {"base": newest.number})
    return render(request, "hosting/editor_page.html", panel(bot, form) | {"overtaken": True})


def submit(request: HttpRequest, person: Player, bot: Player, upload: Upload, label: str) -> HttpResponse:
    """The same code again, as from a second tab, makes no second version."""
    newest = selectors.newest_with_code(bot)
    same = newest is not None and (newest.code_hash, newest.label) == (upload.code_hash, label or newest.label)
    if newest and same and (newest.in_use or newest.status == Version.Status.CHECKING):
        messages.info(request, f"That code is version {newest.number} already.")
    else:
        number = create_once(request, person, lambda: versions.add(bot, upload, label).number)
        messages.success(request, f"Version {number} is uploaded. It plays as soon as it passes its check.")
    return redirect(f"{reverse('bot', args=[bot.name])}#versions")


@never_cache
@members_only
def wait_for_try(request: HttpRequest, person: Player, name: str, id: str) -> HttpResponse:
    bot, match = own_bot(person, name), maintenance.current_for(person, id, uptime.in_request())
    if match.over:
        # At its end, where the log has every note.
        return redirect(f"{reverse('match', args=[match.pk])}?move={match.seq - 1}")
    return render(request, "hosting/trying.html", {"bot": bot, "match": match})
