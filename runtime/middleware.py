"""The outermost layer of every request: its id, its metrics and its log line."""

import logging
import os
import re
import time
from functools import partial
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

from common import log_context
from common.fields import ID_LENGTH
from common.middleware import Handler
from games.api.play import MATCH_IDS, MOVES_MADE

from . import metrics

logger = logging.getLogger("config.requests")

_ID = "cardhall.request_id"
_PROXY_ID = re.compile(r"[A-Za-z0-9_-]{8,40}")
_MATCH_IN_PATH = re.compile(rf"/matches/([0-9a-z]{{{ID_LENGTH}}})(?:/|$)")
_METHODS = frozenset(["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"])
_PROBES = frozenset(f"/{name}" for name in settings.PROBES)


class RequestLogMiddleware:
    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        began, meta = time.perf_counter(), request.META
        meta[_ID] = request_id = _proxys_id(request) or os.urandom(8).hex()
        if probe := request.path_info in _PROBES:
            meta["HTTP_HOST"] = "localhost"  # a probe calls a process by whatever address it has today
        before = log_context.about.set(partial(describe, request))
        try:
            response = self.get_response(request)
            response["X-Request-ID"] = request_id
            seconds, status = time.perf_counter() - began, response.status_code
            metrics.count_request(_method(request), _route(request), status, seconds)
            if moves_made := meta.get(MOVES_MADE):
                metrics.MOVES.inc(moves_made)
            if not probe and logger.isEnabledFor(logging.INFO):
                logger.info("request", extra={"status": status, "ms": round(seconds * 1000, 1)})
            return response
        finally:
            log_context.about.reset(before)


def describe(request: HttpRequest) -> dict[str, Any]:
    """The route stands in for the address, which may hold an invitation's token."""
    fields = {"request_id": request.META[_ID], "method": _method(request), "route": _route(request)}
    if in_path := _MATCH_IN_PATH.search(request.path_info.lower()):
        fields["match"] = in_path[1]
    elif match_ids := request.META.get(MATCH_IDS):
        fields["matches"] = match_ids
    return fields


def _proxys_id(request: HttpRequest) -> str | None:
    given: str = request.META.get("HTTP_X_REQUEST_ID", "")
    return given if given and settings.PROXIES and _PROXY_ID.fullmatch(given) else None


def _method(request: HttpRequest) -> str:
    return request.method if request.method in _METHODS else "other"


def _route(request: HttpRequest) -> str:
    return f"/{request.resolver_match.route}" if request.resolver_match else "other"
