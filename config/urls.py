from django.contrib import admin
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import include, is_valid_path, path, re_path
from django.views.decorators.csrf import csrf_exempt
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.routers import SimpleRouter

from common import errors
from common.api.problems import FAULT, as_problem
from common.middleware import refuse
from games.api import history, matches, play, schema, seats  # noqa: F401 (`schema` registers its extension)
from hosting.api.views import OneVersion, Runners, Versions
from match_queue.api import MatchQueue
from players.api.guests import Guests
from players.api.views import Account, Bots, Keys
from ratings.api.ratings import Ratings
from ratings.pages.ladder import ladder
from runtime import health, metrics
from tournaments.api import results, roster, schedules, tournaments
from website import usage
from website.api import Players


@csrf_exempt
def without_slash(request: HttpRequest) -> HttpResponse:
    """People type /bots/ for /bots."""
    if not is_valid_path(request.path_info.rstrip("/")):
        raise Http404
    path, mark, query = request.get_full_path().partition("?")
    return redirect(path.rstrip("/") + mark + query, preserve_request=True)


router = SimpleRouter(trailing_slash=False, use_regex_path=False)
router.register("matches", matches.OneMatch, "one-match")
router.register("matches", matches.Matches, "matches")
router.register("matches", seats.Seats, "seats")
router.register("matches", history.MatchHistory, "match-history")
router.register("games", matches.Games, "games")
router.register("queue", MatchQueue, "queue")
router.register("", Account, "account")
router.register("keys", Keys, "keys")
router.register("guests", Guests, "guests")
router.register("players", Players, "players")
router.register("bots", Bots, "bots")
router.register("bots", play.BotHealth, "bot-health")
router.register("bots/<str:name>/versions", Versions, "versions")
router.register("bots/<str:name>/versions", OneVersion, "one-version")
router.register("runners", Runners, "runners")
router.register("ratings", Ratings, "ratings")
router.register("tournaments", tournaments.Tournaments, "tournaments")
router.register("tournaments", results.Results, "results")
router.register("tournaments", roster.Roster, "class-list")
router.register("schedules", schedules.Schedules, "schedules")
router.register("schedules", results.Season, "season")

# Django tries the paths in order, so the busiest come first.
api = [
    path("play", play.Play.as_view()),
    path("matches/<str:id>/moves", play.Moves.as_view()),
    *router.urls,
]

urlpatterns = [
    path("api/v1/", include(api)),
    path("api/schema", SpectacularAPIView.as_view(content_negotiation_class=DefaultContentNegotiation), name="schema"),
    path("api/docs", SpectacularSwaggerSplitView.as_view(), name="api-docs"),
    path("healthz", health.healthz),
    path("readyz", health.readyz),
    path("metrics", metrics.view),
    # The site's own form counts wrong guesses at the old password, and Django's does not.
    path("admin/password_change/", RedirectView.as_view(pattern_name="account")),
    path("admin", RedirectView.as_view(url="/admin/")),
    path("admin/usage/", admin.site.admin_view(usage.page), name="usage"),
    path("admin/", admin.site.urls),
    path("ratings", RedirectView.as_view(url="/ratings/uno-flip")),
    path("ratings/<str:game>", ladder, name="ladder"),
    path("", include("website.pages.urls")),
    path("", include("tournaments.pages.urls")),
    path("", include("hosting.pages.urls")),
    path("", include("games.pages.urls")),
    path("", include("players.pages.urls")),
    re_path(r"^(?!api/)[a-z].*/$", without_slash),
]


def _refused(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, as_problem(exception) or errors.Invalid({"request": "It is malformed."}))


handler400 = handler403 = handler404 = _refused


def handler500(request: HttpRequest) -> HttpResponse:
    return refuse(request, FAULT)
