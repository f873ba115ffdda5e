"""The list of matches."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games import access
from games.models import Match, Seat
from games.seat_names import shown_as
from games.selectors import newest
from players import selectors as players
from players.models import Player
from players.pages.visitors import viewer

from .forms import MatchFilter

PAGE = 30
_LIVE = 8


def _played_by(name: str, asker: Player | None) -> dict[str, Any]:
    """Arguments for `newest`. A name may be a player's own, or one that seats are shown under, which many can share."""
    if players.find(name) is None:
        seats = Seat.objects.filter(
            access.visible_to(asker, "match__"), player__in=Player.objects.filter(shown_as(name))
        )
        if seats.exists():
            return {"pk__in": seats.values("match")}
    return {"player": players.get(name)}


def matches(request: HttpRequest) -> HttpResponse:
    form = MatchFilter(request.GET)
    found: list[Match] = []
    cursor = None
    if form.is_valid():
        with form.showing_problems():
            wanted = {name: value for name, value in form.cleaned_data.items() if value}
            # A private match is never in the public list, but it is in those of a player or a tournament.
            asker = viewer(request) if wanted.keys() & {"player", "tournament"} else None
            if "player" in wanted:
                wanted |= _played_by(wanted.pop("player"), asker)
            found, cursor = newest(PAGE, cursor=request.GET.get("cursor"), viewer=asker, **wanted)
    # A person's match lasts long enough for a tournament's to push it off the first page.
    live = [] if request.GET else newest(_LIVE, status=Match.Status.ACTIVE)[0]
    context = {"form": form, "live": live, "matches": [match for match in found if match not in live], "cursor": cursor}
    return render(request, "games/matches.html", context)
