"""Signing up, logging in and out, and looking after an account."""

from django.conf import settings
from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from common.errors import Conflict, Invalid, NotAuthenticated
from common.rates import client_address
from players import selectors
from players.models import Player
from players.services import accounts, keys
from players.workflows import workflows

from . import forms
from .visitors import members_only, start_session


@never_cache
@sensitive_post_parameters()
def log_in(request: HttpRequest) -> HttpResponse:
    form = forms.LogIn.of(request)
    if form.is_valid():
        with form.showing_problems():
            return _welcome(request, accounts.log_in(request, **form.cleaned_data))
    return render(request, "players/log_in.html", {"form": form})


@never_cache
@sensitive_post_parameters()
def sign_up(request: HttpRequest) -> HttpResponse:
    form = forms.SignUp.of(request)
    if form.is_valid():
        with form.showing_problems():
            try:
                person = accounts.sign_up(address=client_address(request), **form.cleaned_data)
            except Conflict as taken:  # perhaps by this very form, sent twice
                try:
                    person = accounts.log_in(request, **form.cleaned_data)
                except NotAuthenticated:
                    raise taken from None
            return _welcome(request, person)
    return render(request, "players/sign_up.html", {"form": form, "open": settings.SIGN_UP})


def _welcome(request: HttpRequest, person: Player) -> HttpResponse:
    start_session(request, person)
    onward = request.GET.get("next", "")
    is_ours = onward.startswith("/") and url_has_allowed_host_and_scheme(onward, allowed_hosts=None)
    return redirect(onward if is_ours else "home")


@require_POST
def log_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("home")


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
    return render(request, "players/account.html", {"form": form, "keys": selectors.keys_of(person)})


@require_POST
@members_only
def revoke_key(request: HttpRequest, person: Player, id: int) -> HttpResponse:
    if key := selectors.keys_of(person).filter(pk=id).first():
        keys.revoke(key)
        messages.success(request, f"The key {key} is revoked.")
    else:
        messages.info(request, "You have no such key. It may have been revoked already.")
    return redirect("account")


@sensitive_post_parameters()
@members_only
def delete(request: HttpRequest, person: Player) -> HttpResponse:
    form = forms.DeleteAccount.of(request)
    if form.is_valid():
        with form.showing_problems():
            _confirm(request, person, form.cleaned_data["current"])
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
