"""Signing up with a password, and invitations, which work while sign-up is closed."""

from contextlib import suppress
from typing import Any

from allauth.account.views import SignupView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from common.errors import Problem, for_page
from common.rates import client_address
from players import selectors
from players.models import Player
from players.services import accounts, sign_up

from .visitors import member, start_session, viewer

_INVITATION, _EMAIL = "invitation", "invited_email"


def redirect_to_sign_up(request: HttpRequest, *, invitation: str, next: str, email: str = "") -> HttpResponse:
    """Let this browser sign up although sign-up is closed, and then go on to `next`. Check the invitation first.

    One account can be made with each invitation. `email` only fills in the form: its owner must still confirm it.
    """
    request.session.update({_INVITATION: invitation, _EMAIL: email})
    return redirect(reverse("signup", query={"next": next}))


def is_open(request: HttpRequest, *, by_provider: bool = False) -> bool:
    return sign_up.is_open(request.session.get(_INVITATION, ""), by_provider=by_provider)


def create_member(request: HttpRequest, name: str, password: str | None) -> Player:
    guest, invitation = None if member(request) else viewer(request), request.session.get(_INVITATION, "")
    return sign_up.create_member(name, password, client_address(request), guest=guest, invitation=invitation)


class SignUp(SignupView):  # type: ignore[misc]
    def get_initial(self) -> dict[str, str]:
        return {"email": self.request.session.get(_EMAIL, "")}

    def form_valid(self, form: Any) -> Any:
        try:
            return super().form_valid(form)
        except Problem as problem:
            form.add_error(None, for_page(problem))
            return self.form_invalid(form)

    def form_invalid(self, form: Any) -> Any:
        return self._log_in_if_sent_twice() or super().form_invalid(form)

    def closed(self) -> Any:
        return self._log_in_if_sent_twice() or super().closed()

    def _log_in_if_sent_twice(self) -> HttpResponse | None:
        """The first request has taken the name and used the invitation, and the browser has dropped its cookie."""
        name, password = (self.request.POST.get(field, "") for field in ("username", "password1"))
        if password and name.isprintable() and selectors.find(name):
            with suppress(Problem):
                start_session(self.request, accounts.log_in(self.request, name, password))
                return redirect(self.get_next_url() or "home")
        return None
