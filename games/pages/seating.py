"""Getting a seat: in a new match, by invitation, or in a rematch."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from common import uptime
from common.errors import Forbidden, Invalid
from common.pages.forms import flashing_problems
from games.models import Match
from games.services import lobby, maintenance
from players.pages.visitors import member, viewer, viewer_or_new_guest

from .catalogue import CATALOGUE
from .forms import NewMatch


def play(request: HttpRequest) -> HttpResponse:
    form = NewMatch.of(request, initial=request.GET.dict())
    if form.is_valid():
        with form.showing_problems():
            if form.cleaned_data["rated"] and not member(request):
                raise Invalid({"rated": "Sign up or log in to play rated."})
            return redirect("match", lobby.create(viewer_or_new_guest(request), **form.terms()).pk)
    return render(request, "games/play.html", {"form": form, "games": CATALOGUE.values()})


@require_POST
def join(request: HttpRequest, id: str) -> HttpResponse:
    match = maintenance.current(id, uptime.in_request())
    with flashing_problems(request):
        if match.rated and not member(request):
            raise Forbidden("This match is rated. Sign up or log in, then open the invitation again.")
        lobby.join(viewer_or_new_guest(request), match.pk, request.POST.get("invite"))
    return redirect("match", match.pk)


@require_POST
def again(request: HttpRequest, id: str) -> HttpResponse:
    """The same table once more. The first person to ask invites the rest, who accept by asking too."""
    past, person = maintenance.current(id, uptime.in_request()), viewer(request)
    if person is None or past.seat_of(person) is None or not past.over:
        raise Forbidden("Only those who played a match to its end can ask for another.")
    with flashing_problems(request):
        if offer := _rematch_on_offer(past):
            return redirect("match", lobby.join(person, offer.pk).pk)
        match = lobby.create(
            person,
            past.game,
            [seat_state.name or "open" for seat_state in past.seat_states],
            options=past.options,
            clock=past.clock,
            rated=past.rated,
            house_delay=past.house_delay,
        )
        return redirect("match", match.pk)
    return redirect("match", past.pk)


def _rematch_on_offer(past: Match) -> Match | None:
    company = sorted(seat_state.player_id or 0 for seat_state in past.seat_states)
    offers = Match.objects.filter(
        status=Match.Status.WAITING,
        game=past.game,
        rated=past.rated,
        creator__in=company,
        created_at__gte=past.ended_at,
    )
    return next(
        (m for m in offers if sorted(seat_state.player_id or 0 for seat_state in m.seat_states) == company), None
    )
