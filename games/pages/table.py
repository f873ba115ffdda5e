"""A match's page: the waiting room, the live table or the replay. Its scripts play through the public API."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from cardhall.review import can_review
from common import uptime
from common.pages.invitations import secret_in
from common.times import now_ms
from games import access, present, selectors
from games.models import Match
from games.services import lobby, moves, rematch, reviews
from players.models import Player
from players.pages.visitors import viewer

from . import options
from .catalogue import CATALOGUE
from .missed_moves import missed_moves
from .replay_files import fuel_of
from .visibility import address_of, visible_match


@never_cache
def match(request: HttpRequest, id: str) -> HttpResponse:
    shown, person = visible_match(request, id), viewer(request)
    game = CATALOGUE.get(shown.game)
    if game is None or game.rules.rules_version != shown.rules_version:
        return render(request, "games/not_installed.html", {"match": shown})
    token = shown.invite_token if access.has_token(shown, secret_in(request, "invite")) else None
    # The page's own requests carry the token in a cookie, unless an old link has put it in the query.
    query_token = token if "invite" in request.GET else None
    seated, is_creator = shown.seat_of(person) is not None, person is not None and person.pk == shown.creator_id
    # An open seat counts, since a person may take it while the page is open.
    people = sum(state.driver in ("person", None) for state in shown.seat_states)
    # The creator is told the token. Anyone else can pass it on only if they came by it.
    link = address_of(shown, shown.invite_token if is_creator else token)
    context = {
        "match": shown,
        "game": game,
        "shown": present.Viewer(person, text=True).match(shown, uptime.in_request().downtime),
        **options.in_words(game.rules, shown.options),
        "token": token,
        "query_token": query_token,
        "seated": seated,
        "link": request.build_absolute_uri(link),
        "address": link if shown.private or shown.status == Match.Status.WAITING else address_of(shown, None),
        "is_creator": is_creator,
        "others_may_play_again": seated and people > 1,
    }
    if not shown.over:
        admitted = bool(token) or not shown.invite_token or is_creator
        return render(request, "games/live.html", context | _live(shown, person, admitted, query_token))
    if shown.started_at:
        return render(request, "games/stored_replay.html", context | _replay(shown, person, query_token))
    return render(request, "games/unplayed.html", context)


def _live(shown: Match, person: Player | None, admitted: bool, query_token: str | None) -> dict[str, Any]:
    seated = shown.seat_of(person) is not None
    player_ids = [state.player_id for state in shown.seat_states]
    invited = person is not None and not seated and person.pk in player_ids
    return {
        "invited": invited,
        "has_judge": can_review(shown.rules),
        "open_seats": [seat for seat, player_id in enumerate(player_ids) if player_id is None],
        "sitting": sum(state.seated for state in shown.seat_states),
        "may_join": invited or (None in player_ids and admitted and not seated),
        "may_start": shown.status == Match.Status.WAITING and lobby.may_start(person, shown),
        "cancelling": moves.resign_confirmation(shown),
        "script_data": {
            "player": person.name if person and seated else None,
            "now": now_ms(),
            "query": {"text": "true"} | ({"token": query_token} if query_token else {}),
        },
    }


def _replay(shown: Match, person: Player | None, token: str | None) -> dict[str, Any]:
    review = f"/api/v1/matches/{shown.pk}/review" + (f"?token={token}" if token else "")
    return {
        "verdict": shown.result and present.narrator_for(shown, None).verdict(shown.result),
        "source": {
            "url": reverse("positions", args=[shown.pk], query={"invite": token} if token else None),
            "review": reviews.reviewable(shown) and review,
        },
        "notes": [(note.seq, note.text) for note in selectors.own_notes(shown, person)] if person else [],
        "fuel": [fuel_of(state.hosted) for state in shown.seat_states],
        "missed_moves": missed_moves(shown, person),
        "waiting_to_play_again": rematch.waiting_for(person, shown),
    }
