from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cardhall.rules import GAMES
from games.models import Match
from games.pages import lists
from games.pages.catalogue import CATALOGUE
from players.pages.visitors import viewer
from ratings import selectors
from tournaments.models import Tournament
from tournaments.pages import events

_ROWS = 5


def home(request: HttpRequest) -> HttpResponse:
    person = viewer(request)
    live = lists.newest(_ROWS, status=Match.Status.ACTIVE)[0]
    under_way = events.newest(_ROWS - 2, status__in=Tournament.LIVE)[0]
    schedules = [each for each in events.coming(_ROWS - len(under_way)) if not each.paused]
    context = {
        "games": CATALOGUE.values(),
        "own": lists.unfinished(person) if person else [],
        "matches": (live + lists.newest(_ROWS, status=Match.Status.FINISHED)[0])[:_ROWS],
        "tournaments": (under_way + events.newest(_ROWS, status=Tournament.Status.FINISHED)[0])[
            : _ROWS - len(schedules)
        ],
        "schedules": schedules,
        "ladders": [(game, selectors.ladder(game)[:_ROWS]) for game in GAMES],
    }
    return render(request, "website/home.html", context)
