"""A game's ladder."""

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from cardhall.rules import GAMES
from ratings import selectors
from ratings.pages import charts, panels

LADDER_PAGE, GRID_PLAYERS = 50, 10


def ladder(request: HttpRequest, game: str) -> HttpResponse:
    if game not in GAMES:
        raise Http404
    page = Paginator(range(selectors.ratings(game).count()), LADDER_PAGE).get_page(request.GET.get("page"))
    rows = selectors.ladder(game, "strength", (page.number - 1) * LADDER_PAGE, page.number * LADDER_PAGE)
    bars = charts.bars([row.strength.estimate if row.strength else None for row in rows])
    context = {
        "game": game,
        "games": list(GAMES),
        "page": page,
        "rows": list(zip(rows, bars, strict=True)),
        "grid": panels.grid(game, [row.rating.player for row in rows[:GRID_PLAYERS]]) if page.number == 1 else [],
    }
    return render(request, "ratings/ladder.html", context)
