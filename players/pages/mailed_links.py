"""The links that confirm an address and that choose a password.

django-allauth has the key in the path, where a proxy would log it. Ours have it after the `#`, as invitations do.
"""

import re
from typing import Any

from allauth.account import views
from django.http import HttpRequest
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from common.pages.invitations import link_with, secret_in
from players.services import mail


def mailed_link(request: HttpRequest, route: str, key: str) -> str:
    return mail.link(request, link_with(reverse(route), "code", key))


@never_cache
def confirm_email(request: HttpRequest) -> Any:
    if key := secret_in(request, "code"):
        return views.confirm_email(request, key=key)
    return render(request, "account/opening_link.html")


@never_cache
def new_password(request: HttpRequest) -> Any:
    """allauth puts a good key in the session, and shows its form at another address."""
    if not (found := re.fullmatch(r"([0-9a-z]+)-([0-9a-z-]+)", secret_in(request, "code"))):
        return render(request, "account/opening_link.html")
    person, key = found.groups()
    response = views.password_reset_from_key(request, uidb36=person, key=key)
    if response.status_code == 302:
        # A redirect with no fragment of its own would keep the key in the address bar.
        response = redirect(reverse("account_reset_password_from_key", args=[person, "set-password"]) + "#")
        response.delete_cookie("code", request.path)
    return response
