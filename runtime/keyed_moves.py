"""A move that a program sends with its key goes straight to its view, past the middleware that is for browsers."""

from django.http import HttpRequest, HttpResponseBase

from common.middleware import Handler

from .routes import route_of


class KeyedMoveMiddleware:
    """Middleware that such a move needs must be listed before this one. Anything unusual takes the ordinary way."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        meta = request.META
        from_program = meta.get("HTTP_AUTHORIZATION", "").startswith("Bearer ") and "HTTP_ORIGIN" not in meta
        found = route_of(request.path_info).move_view if from_program and not meta.get("QUERY_STRING") else None
        if found is None:
            return self.get_response(request)
        request.get_host()  # refuses a host name that is not ours
        request.resolver_match = found
        response: HttpResponseBase = found.func(request, **found.kwargs)
        return response
