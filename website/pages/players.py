"""A player's public page."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cardhall.bots import house_bots
from cardhall.rules import GAMES
from games.selectors import conduct, newest
from players import selectors as players
from players.models import Player
from players.pages.visitors import viewer
from ratings import selectors
from ratings.pages import charts, panels
from tournaments.selectors.lists import walkovers


def player(request: HttpRequest, name: str) -> HttpResponse:
    shown, person = players.get(name), viewer(request)
    context = results(shown, person)
    played = {card.game: card.row.rating.matches for card in context["cards"] if card.row}
    asked = request.GET.get("game", "")
    game = asked if asked in played else max(played, key=played.__getitem__, default=None)
    context |= {
        "house_bot": next((house_bots(game)[shown.name] for game in GAMES if shown.name in house_bots(game)), None),
        "bots": shown.bots.filter(retired_at=None).order_by("handle"),
        "is_owner": person is not None and shown.owner_id == person.pk,
        "takes_challenges": _takes_challenges(shown, person),
    }
    return render(request, "website/player.html", context | (_record(shown, game) if game else {}))


def results(shown: Player, person: Player | None) -> dict[str, Any]:
    """For the panels that a player's page shares with the page of a bot's owner."""
    return {
        "player": shown,
        "cards": panels.cards(shown),
        "version_tables": panels.version_tables(shown),
        "opponent_tables": panels.opponent_tables(shown),
        "matches": newest(10, shown, viewer=person)[0],
        "walkovers": walkovers(shown, person),
        "conduct": conduct(shown, person) if shown.is_bot else None,
    }


def _takes_challenges(shown: Player, person: Player | None) -> bool:
    if shown.is_bot:
        return shown.online and (shown.accepts == Player.Accepts.ANYONE or shown.owner == person)
    return shown.is_active and shown != person


def _record(shown: Player, game: str) -> dict[str, Any]:
    rows = selectors.history(shown, game)
    points = [charts.Point(0, row.before, f"At first: {row.before:.0f}") for row in rows[:1]]
    points += [
        charts.Point(row.number, row.after, f"Match {row.number}, {row.at:%d %b %Y}: {row.after:.0f}") for row in rows
    ]
    return {"game": game, "plot": charts.plot(points) if points else None}
