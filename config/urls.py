from django.contrib import admin
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import include, is_valid_path, path, re_path
from django.views.decorators.csrf import csrf_exempt
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.negotiation import DefaultContentNegotiation

from common import errors
from common.api.problems import FAULT, as_problem
from common.middleware import refuse
from runtime import health, metrics
from website import usage


@csrf_exempt
def without_slash(request: HttpRequest) -> HttpResponse:
    """People type /bots/ for /bots."""
    if not is_valid_path(request.path_info.rstrip("/")):
        raise Http404
    path, mark, query = request.get_full_path().partition("?")
    return redirect(path.rstrip("/") + mark + query, preserve_request=True)


urlpatterns = [
    path("api/v1/", include("games.api.urls")),
    path("api/v1/", include("players.api.urls")),
    path("api/v1/", include("tournaments.api.urls")),
    path("api/v1/", include("ratings.api.urls")),
    path("api/v1/", include("match_queue.api")),
    path("api/v1/", include("website.api")),
    path("api/v1/", include("hosting.api.urls")),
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
    path("", include("website.pages.urls")),
    path("", include("tournaments.pages.urls")),
    path("", include("ratings.pages.urls")),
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
