"""A member's bots: registering one, its key and its settings."""

from django.conf import settings
from django.contrib import messages
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from players import selectors
from players.models import Player
from players.services import bots, keys
from players.workflows import workflows

from . import forms
from .idempotency import create_once
from .visitors import member, members_button, members_only

_SECRET_COOKIE, _SECRET_SECONDS = "bot_secret", 60


def my_bots(request: HttpRequest) -> HttpResponse:
    person, form = member(request), forms.NewBot.of(request)
    if person and form.is_valid():
        with form.showing_problems():
            made = create_once(request, person, lambda: bots.create(person, form.cleaned_data["name"]).pk)
            bot = person.bots.get(pk=made)
            # A repeat gets a key of its own, since the browser has dropped the response that held the first.
            return _redirect_to_secret(bot, key=keys.issue(bot)[1], registered=True)
    owned = person.bots.filter(retired_at=None).order_by("handle") if person else ()
    return render(request, "players/bots.html", {"member": person, "bots": owned, "form": form})


@members_only
def change(request: HttpRequest, person: Player, name: str) -> HttpResponse:
    bot = selectors.own_bot(person, name)
    saved = {field: getattr(bot, field) for field in forms.BotSettings.base_fields} | {"ladder": bot.on_ladder}
    form = forms.BotSettings.of(request, saved=saved)
    if bot.plays_hosted:  # its version is that of its upload, and the server never calls it
        del form.fields["version"], form.fields["webhook_url"]
    if form.is_valid():
        with form.showing_problems():
            bots.change(bot, **{field: form.cleaned_data[field] for field in form.changed_data})
            if not bot.plays_hosted and bot.webhook_url not in ("", form.value_when_opened("webhook_url")):
                return _redirect_to_secret(bot, secret=bot.webhook_secret)
            messages.success(request, "The settings are saved.")
            return redirect("bot", bot.name)
    return render(request, "players/bot_settings.html", {"bot": bot, "form": form})


@members_button
def rotate_key(request: HttpRequest, person: Player, name: str) -> HttpResponse:
    bot = selectors.own_bot(person, name)
    return _redirect_to_secret(bot, key=bots.rotate_key(bot))


@members_button
def retire(request: HttpRequest, person: Player, name: str) -> HttpResponse:
    bot = selectors.own_bot(person, name)
    workflows.retire(bot)
    messages.success(request, f"{bot.name} is retired. Its history stays.")
    return redirect("bots")


@never_cache
@members_only
def show_secret(request: HttpRequest, person: Player, name: str) -> HttpResponse:
    bot = selectors.own_bot(person, name)
    try:
        context = signing.loads(request.COOKIES.get(_SECRET_COOKIE, ""), salt=bot.handle, max_age=_SECRET_SECONDS)
    except signing.BadSignature:  # it has been shown already
        return redirect("bot", bot.name)
    response = render(request, "players/bot_secret.html", {"bot": bot, **context})
    response.delete_cookie(_SECRET_COOKIE, request.path)
    return response


def _redirect_to_secret(bot: Player, **context: object) -> HttpResponse:
    """A cookie carries the secret across the redirect, so that no key is ever stored on the server."""
    address, value = reverse("bot-secret", args=[bot.name]), signing.dumps(context, salt=bot.handle)
    response = redirect(address)
    response.set_cookie(
        _SECRET_COOKIE, value, _SECRET_SECONDS, path=address, secure=settings.SESSION_COOKIE_SECURE, httponly=True
    )
    return response
