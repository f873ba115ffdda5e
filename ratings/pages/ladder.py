"""A game's ladder."""

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from cardhall.rules import GAMES
from ratings import selectors
from ratings.models.ratings import PROVISIONAL_MATCHES
from ratings.pages import charts

LADDER_PAGE = 50


def ladder(request: HttpRequest, game: str) -> HttpResponse:
    if game not in GAMES:
        raise Http404
    page = Paginator(selectors.ladder(game), LADDER_PAGE).get_page(request.GET.get("page"))
    rungs = selectors.rungs(list(page))
    rows = list(zip(rungs, charts.bars([rung.strength for rung in rungs]), strict=True))
    context = {"game": game, "games": list(GAMES), "page": page, "rows": rows, "provisional_under": PROVISIONAL_MATCHES}
    return render(request, "ratings/ladder.html", context)
