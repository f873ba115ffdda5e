"""Taking a seat, in a new match, by invitation or in a rematch; giving one up; and what a host may do."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from common import uptime
from common.errors import Forbidden, Invalid
from common.pages.forms import flashing_outcome
from games.api.requests import Fill
from games.services import creation, lobby, moves, rematch
from players.models import Player
from players.pages.idempotency import create_once
from players.pages.visitors import member, viewer, viewer_or_new_guest

from .catalogue import CATALOGUE
from .forms import NewMatch
from .options import presets
from .visibility import address_of, visible_match


def play(request: HttpRequest) -> HttpResponse:
    form = NewMatch.of(request, initial=request.GET.dict())
    if form.is_valid():
        with form.showing_problems():
            if form.cleaned_data["rated"] and not member(request):
                raise Invalid({"rated": "Sign up or log in to play rated."})
            person = viewer_or_new_guest(request)
            return redirect("match", create_once(request, person, lambda: creation.create(person, **form.terms()).pk))
    context = {"form": form, "games": CATALOGUE.values(), "sections": form.sections(), "presets": presets()}
    return render(request, "games/play.html", context)


@require_POST
def join(request: HttpRequest, id: str) -> HttpResponse:
    match, token = visible_match(request, id), request.POST.get("invite")
    with flashing_outcome(request):
        if match.rated and not member(request):
            raise Forbidden("This match is rated. Sign up or log in, then open the invitation again.")
        lobby.join(viewer_or_new_guest(request), match.pk, token)
        return redirect("match", match.pk)
    return redirect(address_of(match, token))


@require_POST
def leave(request: HttpRequest, id: str) -> HttpResponse:
    match = visible_match(request, id)
    with flashing_outcome(request, "You gave up your seat. The table goes on waiting without you."):
        lobby.leave(_player(request), match.pk)
        return redirect("home")
    return redirect("match", match.pk)


@require_POST
def start(request: HttpRequest, id: str) -> HttpResponse:
    match = visible_match(request, id)
    with flashing_outcome(request):
        lobby.start(_player(request), match.pk)
    return redirect("match", match.pk)


@require_POST
def fill(request: HttpRequest, id: str) -> HttpResponse:
    match, chosen = visible_match(request, id), Fill.read({name: request.POST.get(name) for name in ("bot", "seat")})
    with flashing_outcome(request):
        lobby.fill(_player(request), match.pk, **chosen)
    return redirect("match", match.pk)


@require_POST
def cancel(request: HttpRequest, id: str) -> HttpResponse:
    match = visible_match(request, id)
    with flashing_outcome(request):
        moves.resign(_player(request), match.pk, uptime.in_request(), request.POST.get("confirmed", ""))
    return redirect("match", match.pk)


@require_POST
def again(request: HttpRequest, id: str) -> HttpResponse:
    past = visible_match(request, id)
    rematch.check_may_ask(viewer(request), past)
    with flashing_outcome(request):
        offered = rematch.ask(_player(request), past)
        has_seat = offered.seat_of(viewer(request)) is not None
        return redirect("match", offered.pk) if has_seat else redirect("missed-rematch", past.pk)
    return redirect("match", past.pk)


@never_cache
def missed_rematch(request: HttpRequest, id: str) -> HttpResponse:
    past = visible_match(request, id)
    rematch.check_may_ask(viewer(request), past)
    if (missed := rematch.missed(_player(request), past)) is None:
        return redirect("match", past.pk)
    # The visitor was invited to it, and so may watch it even if it is private.
    context = {"match": missed, "link": address_of(missed, missed.invite_token if missed.private else None)}
    return render(request, "games/missed_rematch.html", context)


def _player(request: HttpRequest) -> Player:
    if person := viewer(request):
        return person
    raise Forbidden("You are no longer logged in. Log in, then try again.")
