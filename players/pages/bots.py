"""A member's bots: registering one, its key and its settings."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.cache import add_never_cache_headers
from django.views.decorators.http import require_POST

from players import selectors
from players.models import Player
from players.services import accounts, bots

from . import forms
from .visitors import member, members_only


def my_bots(request: HttpRequest) -> HttpResponse:
    person, form = member(request), forms.NewBot.of(request)
    if person and form.is_valid():
        with form.showing_problems():
            bot, key = bots.create(person, form.cleaned_data["name"])
            return _show_once(request, bot, key=key, registered=True)
    owned = person.bots.filter(retired_at=None).order_by("handle") if person else ()
    return render(request, "players/bots.html", {"member": person, "bots": owned, "form": form})


@members_only
def change(request: HttpRequest, person: Player, name: str) -> HttpResponse:
    bot = selectors.own_bot(person, name)
    saved = {field: getattr(bot, field) for field in forms.BotSettings.base_fields} | {"ladder": bot.on_ladder}
    form = forms.BotSettings.of(request, saved=saved)
    if form.is_valid():
        with form.showing_problems():
            bots.change(bot, **{field: form.cleaned_data[field] for field in form.changed_data})
            if bot.webhook_url and "webhook_url" in form.changed_data:
                return _show_once(request, bot, secret=bot.webhook_secret)
            messages.success(request, "The settings are saved.")
            return redirect("bot", bot.name)
    return render(request, "players/bot_settings.html", {"bot": bot, "form": form})


@require_POST
@members_only
def rotate_key(request: HttpRequest, person: Player, name: str) -> HttpResponse:
    bot = selectors.own_bot(person, name)
    return _show_once(request, bot, key=bots.rotate_key(bot))


@require_POST
@members_only
def retire(request: HttpRequest, person: Player, name: str) -> HttpResponse:
    bot = selectors.own_bot(person, name)
    accounts.retire(bot)
    messages.success(request, f"{bot.name} is retired. Its history stays.")
    return redirect("bots")


def _show_once(request: HttpRequest, bot: Player, **context: object) -> HttpResponse:
    """In the answer to the POST itself: to survive a redirect, a key would have to be stored."""
    response = render(request, "players/bot_secret.html", {"bot": bot, **context})
    add_never_cache_headers(response)
    return response
