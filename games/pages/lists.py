"""Lists of matches, for this app's pages and for those above it."""

from typing import Any

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from common.api.paging import take_page
from games import access
from games.models import Match, Seat
from games.seat_names import shown_as
from players import selectors as players
from players.models import Player
from players.pages.visitors import viewer

from .forms import MatchFilter

PAGE = 30
_LIVE = 8


def newest(
    limit: int, player: Player | None = None, cursor: str | None = None, *, viewer: Player | None = None, **wanted: Any
) -> tuple[list[Match], str | None]:
    """Some of the matches that `viewer` may see, and the cursor of those that follow."""
    if player is None:
        visible = Match.objects.filter(access.visible_to(viewer), **wanted)
        return take_page(visible.defer("state"), ["-created_at", "-id"], cursor, limit)
    seats = Seat.objects.of_player(player.pk).filter(**{f"match__{name}": value for name, value in wanted.items()})
    seats = seats.filter(access.visible_to(viewer, "match__")).select_related("match").defer("match__state")
    found, following = take_page(seats, ["-created_at", "-match_id"], cursor, limit)
    return [seat.match for seat in found], following


def unfinished(person: Player) -> list[Match]:
    """The matches that a person sits in or is invited to."""
    sitting = Seat.objects.filter(player=person, live=True).values("match")
    waiting = Match.objects.filter(status=Match.Status.WAITING, seats__player=person).values("pk")
    return list(
        Match.objects.filter(Q(pk__in=sitting) | Q(pk__in=waiting)).defer("state").order_by("-created_at")[:PAGE]
    )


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
    form = MatchFilter(request.GET, label_suffix="")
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
