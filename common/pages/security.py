"""The Content-Security-Policy header, and the page for a failed CSRF check."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from common.errors import Forbidden
from common.middleware import Handler, refuse

POLICY = "; ".join(
    [
        *(f"{kind}-src 'self'" for kind in ("script", "style", "img", "font", "connect")),
        "default-src 'none'",
        "form-action 'self'",
        "base-uri 'none'",
        "frame-ancestors 'none'",
    ]
)
# The admin and Swagger UI need inline code, as Django's debug pages do.
_EXEMPT = ("/admin/", "/api/")


class ContentSecurityPolicy:
    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self.get_response(request)
        may_be_debug_page = settings.DEBUG and response.status_code >= 400
        if not (request.path_info.startswith(_EXEMPT) or may_be_debug_page):
            response.setdefault("Content-Security-Policy", POLICY)
        return response


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = "Go back, reload the page and send it again. Cookies must be allowed."
    return refuse(request, Forbidden(f"This form is out of date, or came from another site. {advice} ({reason})"))
