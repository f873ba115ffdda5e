from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from .catalogue import CATALOGUE


def how_to_play(request: HttpRequest, game: str) -> HttpResponse:
    if game not in CATALOGUE:
        raise Http404
    house_rules = [option for option in CATALOGUE[game].rules.known_options if option.house_rule]
    context = {"game": CATALOGUE[game], "games": CATALOGUE.values(), "house_rules": house_rules}
    return render(request, "games/how_to_play.html", context)
