"""A match's page. Its scripts play and watch through the public API, and replay from `positions`."""

from collections.abc import Iterator
from typing import Any

import orjson
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.gzip import gzip_page

from cardhall.referee import Referee
from cardhall.rules import OPEN
from common import limits, rates, uptime
from common.api.inputs import Count, Input
from common.errors import Conflict, NotFound
from common.times import now_ms
from games import present
from games.api.batch import read_id
from games.models import Match
from games.services import maintenance
from games.storage import logs
from players.pages.visitors import viewer

from .catalogue import CATALOGUE


@never_cache
def match(request: HttpRequest, id: str) -> HttpResponse:
    now, person = uptime.in_request(), viewer(request)
    shown = maintenance.current(read_id(id), now)
    if shown.game not in CATALOGUE:
        raise NotFound(f"The site can't draw {shown.rules.title}. This match is at /api/v1/matches/{shown.pk}.")
    seated = shown.seat_of(person) is not None
    invited = (
        person is not None and not seated and any(seat_state.player_id == person.pk for seat_state in shown.seat_states)
    )
    may_sit = any(seat_state.player_id is None for seat_state in shown.seat_states) and (
        not shown.invite_token or "invite" in request.GET
    )
    told = present.match(shown, person, now.downtime)
    context = {
        "match": shown,
        "game": CATALOGUE[shown.game],
        "shown": told,
        "seated": seated,
        "now_ms": now_ms(),
        "invited": invited,
        "may_join": invited or (may_sit and not seated),
        "invitation": _invitation(request, shown, told["invite_token"]) if seated else None,
    }
    template = "live" if not shown.over else "replay" if shown.started_at else "unplayed"
    return render(request, f"games/{template}.html", context)


def _invitation(request: HttpRequest, shown: Match, token: str | None) -> str | None:
    """The link that lets another in. Only the creator is told a token."""
    link = request.build_absolute_uri(reverse("match", args=[shown.pk]))
    if not shown.invite_token:
        return link
    return token and f"{link}?invite={token}"


def how_to_play(request: HttpRequest, game: str) -> HttpResponse:
    if game not in CATALOGUE:
        raise Http404
    return render(request, "games/how_to_play.html", {"game": CATALOGUE[game], "games": CATALOGUE.values()})


class _Stretch(Input):
    after = Count(default=0)


@gzip_page
def positions(request: HttpRequest, id: str) -> HttpResponse:
    """The table after each entry past `after`, with every hand open: a page of the log at a time."""
    rates.spend(limits.ADDRESS_REQUESTS, rates.client_address(request))
    after, shown = _Stretch.read(request.GET.dict())["after"], maintenance.current(read_id(id), uptime.in_request())
    if not (shown.over and shown.started_at):
        raise Conflict("Only a match that was dealt and is over has a replay.")
    return HttpResponse(orjson.dumps(list(_replay(shown, after))), content_type="application/json")


def _replay(shown: Match, after: int) -> Iterator[dict[str, Any]]:
    referee, _ = Referee.deal(shown.rules, len(shown.seat_states), bytes.fromhex(shown.seed), shown.options)
    for entry in logs.read(shown, limit=after + limits.LOG_PAGE):
        if entry.seat is not None and entry.action is not None:
            referee.move(entry.seat, entry.action, entry.by)
        elif entry.seat is not None and entry.kind in ("resign", "forfeit"):
            referee.leave(entry.seat, entry.kind, entry.by)
        if entry.seq > after:
            game = referee.game
            yield {
                "entry": entry.told_to(OPEN),
                "view": game.view(None),
                "hands": [game.view(seat).get("hand") for seat in range(game.seats)],
                "to_act": referee.to_act,
            }
