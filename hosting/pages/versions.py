"""A bot's versions: uploading one, going back to one, and deleting code."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from cardhall.rules import GAMES
from common.grouping.lanes import LaneName, in_lane
from common.pages.forms import Form, Line, flashing_outcome
from hosting import limits, selectors, uploads
from hosting.services import versions
from players.models import Player
from players.pages.visitors import members_button, members_only
from players.selectors import own_bot

from . import editor


class File(Form):
    prefix = "upload"

    file = forms.FileField(
        label="Upload a file",
        help_text="A .py or .wasm file, or a .zip of bot.py or bot.wasm with its other files.",
    )
    label = Line(label="Its label (optional)", required=False, max_length=limits.LABEL_LENGTH)


def panel(bot: Player, most: int | None = None, form: File | None = None) -> dict[str, Any]:
    listed = list(selectors.versions_of(bot).order_by("-number")[:most])
    hosted = any(version.bot.hosted for version in listed)
    history = selectors.history(bot) if hosted else []
    playing = {game: selectors.last_to_pass(game, history) for game in GAMES if history}
    return {
        "bot": bot,
        "stop_hosting": versions.stop_hosting_confirmation(bot) if hosted else None,
        "fallbacks": [(game, version) for game, version in playing.items() if version != history[0]],
        "versions": listed,
        "checking": any(version.status == version.Status.CHECKING for version in listed),
        "file_form": form or File(),
    }


@in_lane(LaneName.DEFAULT, body_limit=uploads.BODY_BYTES)
@members_only
def listing(request: HttpRequest, person: Player, name: str) -> HttpResponse:
    bot, form = own_bot(person, name), File.of(request)
    if form.is_valid():
        with form.showing_problems():
            upload = uploads.from_file(form.cleaned_data["file"])
            return editor.submit(request, person, bot, upload, form.cleaned_data["label"])
    return render(request, "hosting/versions_page.html", panel(bot, form=form))


@members_button
def activate(request: HttpRequest, person: Player, name: str, number: int) -> HttpResponse:
    bot = own_bot(person, name)
    with flashing_outcome(request, f"Version {number} plays in matches dealt from now on."):
        versions.activate(selectors.get_version(bot, number))
    return redirect("bot", bot.name)


@members_button
def delete_code(request: HttpRequest, person: Player, name: str, number: int) -> HttpResponse:
    bot = own_bot(person, name)
    with flashing_outcome(request, f"The code of version {number} is deleted."):
        versions.delete_code(selectors.get_version(bot, number))
    return redirect("bot-versions", bot.name)


@members_button
def stop_hosting(request: HttpRequest, person: Player, name: str) -> HttpResponse:
    bot = own_bot(person, name)
    with flashing_outcome(request, f"{bot.name} is no longer hosted. It plays when you run it yourself."):
        versions.stop_hosting(bot, request.POST.get("confirmed", ""))
    return redirect("bot", bot.name)
