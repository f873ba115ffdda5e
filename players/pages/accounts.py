"""Looking after an account: its password, its keys, and leaving."""

from typing import Any

from allauth.account import views as allauth
from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from common.errors import Invalid, NotAuthenticated, NotFound
from common.pages.forms import flashing_outcome
from players import names, selectors
from players.models import Player
from players.services import accounts, keys
from players.workflows import workflows

from . import forms
from .visitors import members_button, members_only


@never_cache
@sensitive_post_parameters()
@members_only
def account(request: HttpRequest, person: Player) -> HttpResponse:
    form = forms.ChangePassword.of(request)
    if form.is_valid():
        with form.showing_problems():
            _confirm(request, person, form.cleaned_data["current"])
            given = form.cleaned_data
            revoked = accounts.set_password(
                person, given["password"], keep_keys=given["keep_keys"], revoke_bot_keys=given["revoke_bot_keys"]
            )
            auth.update_session_auth_hash(request, person)
            also = f" {revoked} API key{pluralize(revoked, ' is,s are')} revoked." if revoked else ""
            messages.success(request, f"Your password is changed, and your other browsers are logged out.{also}")
            return redirect("account")
    connected = SocialAccount.objects.filter(user=person, uid__startswith=keys.digest(settings.OIDC_URL))
    context = {"form": form, "keys": selectors.keys_of(person), "connected": connected}
    return render(request, "players/account.html", context)


@members_only
def email(request: HttpRequest, person: Player) -> Any:
    if not settings.SENDS_MAIL:
        raise NotFound("This server sends no mail.")
    return allauth.email(request)


@members_only
def approve_key(request: HttpRequest, person: Player) -> HttpResponse:
    """`cardhall login` has made a key and sent its hash, and it is trying the key until that works."""
    form = forms.CommandKey(request.GET)
    if not form.is_valid():
        raise NotFound("Part of this link is missing. Copy the whole of it from the terminal.")
    if request.method != "POST":
        return render(request, "players/approve_key.html", form.cleaned_data)
    with flashing_outcome(request, "The command is logged in. You can go back to the terminal."):
        keys.add(person, form.cleaned_data["digest"], form.cleaned_data["hint"])
    return redirect("account")


@members_button
def revoke_key(request: HttpRequest, person: Player, id: int) -> HttpResponse:
    if key := selectors.keys_of(person).filter(pk=id).first():
        key.delete()
        messages.success(request, f"The key {key} is revoked.")
    else:
        messages.info(request, "You have no such key. It may have been revoked already.")
    return redirect("account")


@sensitive_post_parameters()
@members_only
def delete(request: HttpRequest, person: Player) -> HttpResponse:
    form = (forms.DeleteAccount if person.has_usable_password() else forms.DeleteAccountWithoutPassword).of(request)
    if form.is_valid():
        with form.showing_problems():
            if person.has_usable_password():
                _confirm(request, person, form.cleaned_data["current"])
            elif names.handle(form.cleaned_data["name"]) != person.handle:
                raise Invalid({"name": "This is not your name."})
            workflows.close_account(person)
            auth.logout(request)
            messages.success(request, "Your account is deleted.")
            return redirect("home")
    return render(request, "players/delete.html", {"form": form})


def _confirm(request: HttpRequest, person: Player, password: str) -> None:
    """Checks the password as a log-in does, so that wrong guesses here count toward the lock-out too."""
    try:
        accounts.log_in(request, person.name, password)
    except NotAuthenticated:
        raise Invalid({"current": "This is not your password."}) from None
