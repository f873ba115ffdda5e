from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from .catalogue import CATALOGUE


def how_to_play(request: HttpRequest, game: str) -> HttpResponse:
    if game not in CATALOGUE:
        raise Http404
    return render(request, "games/how_to_play.html", {"game": CATALOGUE[game], "games": CATALOGUE.values()})
