"""A move that comes with a key skips the middleware listed after this one, which is for browsers.

That middleware would add 10 to 12% to the CPU time of a move (benchmarks/shortcuts.py). Middleware that API calls need
must be listed before this one.
"""

import re
from functools import lru_cache

from django.http import HttpRequest, HttpResponseBase
from django.urls import resolve
from rest_framework.response import Response

from common.middleware import Handler

# None of these views reads a cookie, a session or a password once it has a key.
_PLAY = re.compile(r"/api/v1/(play|matches/[^/]+(/moves)?)")
_resolve = lru_cache(maxsize=256)(resolve)


class SkipBrowserMiddleware:
    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        keyed = request.META.get("HTTP_AUTHORIZATION", "").startswith("Bearer ")
        if not (keyed and _PLAY.fullmatch(request.path_info)):
            return self.get_response(request)
        route = request.resolver_match = _resolve(request.path_info)
        response: HttpResponseBase = route.func(request, **route.kwargs)
        return response.render() if isinstance(response, Response) else response
