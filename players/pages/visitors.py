"""Who is looking at a page: a stranger, a guest, or a member, who has signed up."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import auth
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from common.rates import client_address
from players.models import Player
from players.services import sign_up

from .idempotency import key_of


def viewer(request: HttpRequest) -> Player | None:
    return request.user if isinstance(request.user, Player) else None


def member(request: HttpRequest) -> Player | None:
    person = viewer(request)
    return None if person is None or person.is_guest else person


def start_session(request: HttpRequest, person: Player) -> None:
    auth.login(request, person, backend="django.contrib.auth.backends.ModelBackend")


def viewer_or_new_guest(request: HttpRequest) -> Player:
    person = viewer(request)
    if person is None:
        person = sign_up.create_guest(client_address(request), key_of(request))
        start_session(request, person)
    return person


def members_only(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Passes the member as the view's second argument, and redirects anyone else to log in."""

    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if person := member(request):
            return view(request, person, **kwargs)
        return redirect_to_login(request.get_full_path() if request.method == "GET" else _page_of_form(request))

    return guarded


def members_button(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """`members_only`, for a view that takes nothing but a POST."""
    return require_POST(members_only(view))


def _page_of_form(request: HttpRequest) -> str:
    """Where a form was sent from. Its own address may take nothing but a POST."""
    site, referrer = request.build_absolute_uri("/"), request.headers.get("Referer", "")
    return "/" + referrer.removeprefix(site) if referrer.startswith(site) else "/"
