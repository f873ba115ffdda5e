from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cardhall.rules import GAMES
from games.models import Match
from games.pages.catalogue import CATALOGUE
from games.selectors import newest, unfinished
from players.pages.visitors import viewer
from ratings import selectors
from tournaments.models import Tournament
from tournaments.selectors.lists import newest_tournaments, next_schedules

_ROWS = 5


def home(request: HttpRequest) -> HttpResponse:
    person = viewer(request)
    live = newest(_ROWS, status=Match.Status.ACTIVE)[0]
    under_way = newest_tournaments(person, _ROWS - 2, status__in=Tournament.LIVE)[0]
    finished = newest_tournaments(person, _ROWS, status=Tournament.Status.FINISHED)[0]
    schedules = [each for each in next_schedules(person, _ROWS - len(under_way)) if not each.paused]
    context = {
        "games": CATALOGUE.values(),
        "own": unfinished(person) if person else [],
        "matches": (live + newest(_ROWS, status=Match.Status.FINISHED)[0])[:_ROWS],
        "competitions": [*(under_way + finished)[: _ROWS - len(schedules)], *schedules],
        "ladders": [(game, selectors.ladder(game, stop=_ROWS)) for game in GAMES],
    }
    return render(request, "website/home.html", context)
