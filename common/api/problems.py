"""One error shape, whatever raised the error."""

import logging
from collections.abc import Iterator
from typing import Any

import orjson
from django.core.exceptions import (
    DisallowedHost,
    PermissionDenied,
    RequestDataTooBig,
    TooManyFieldsSent,
    TooManyFilesSent,
)
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpResponse
from rest_framework import exceptions

from cardhall.rules import BadSetup
from common import errors, limits
from common.database import timeouts
from common.errors import Problem
from common.times import now_ms
from common.uptime import server_clock

logger = logging.getLogger(__name__)

CONTENT_TYPE = "application/problem+json"
DATABASE_AWAY = (OperationalError, InterfaceError)
FAULT = errors.Fault("Something went wrong on our side, and it has been logged. A move is safe to send again.")


def problem_response(problem: Problem) -> HttpResponse:
    body = orjson.dumps(problem.body())
    return HttpResponse(body, status=problem.status, content_type=CONTENT_TYPE, headers=problem.headers())


def as_problem(error: Exception) -> Problem | None:
    """None for an error that is our own fault."""
    match error:
        case Problem():
            return error
        case BadSetup():
            return errors.Invalid(error.errors)
        case exceptions.ValidationError():
            return errors.Invalid(dict(_by_field(error.detail, "")))
        case exceptions.NotAuthenticated() | exceptions.AuthenticationFailed():
            return errors.NotAuthenticated("Send a key, as `Authorization: Bearer KEY`. POST /api/v1/users makes one.")
        case exceptions.PermissionDenied() | PermissionDenied():
            return errors.Forbidden(str(error) or "You may not do this.")
        case exceptions.NotFound() | Http404():
            nothing = "There is nothing at this address."
            return errors.NotFound(errors.ApiOrPageText(f"{nothing} /api/docs lists the routes.", page=nothing))
        case exceptions.MethodNotAllowed():
            return errors.WrongMethod(f"{error} The Allow header lists those that are.")
        case TooManyFieldsSent():
            return errors.Invalid({"request": f"A query or a form may have {limits.FORM_FIELDS} fields at most."})
        case TooManyFilesSent():
            return errors.Invalid({"request": "It has too many files."})
        case RequestDataTooBig():
            return errors.TooLarge(f"A body may be {limits.BODY_BYTES} bytes at most, not counting uploaded files.")
        case DisallowedHost():
            return errors.Invalid({"request": "It names a host that the operator has not listed in CARDHALL_HOSTS."})
    if isinstance(error, DATABASE_AWAY):
        logger.warning("The database is away: %s", error)
        if timeouts.is_stall(error):
            longest_wait = max(timeouts.WEB.row_lock, timeouts.WEB.sqlite_lock)
            server_clock.discount_server_delay(since=now_ms() - longest_wait * 1000)
        return errors.Busy("The database is away or busy. Send the same request again in a moment.")
    return None


def _by_field(detail: Any, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(detail, list) and all(isinstance(message, str) for message in detail):
        if detail:
            yield path or "body", " ".join(detail)
        return
    for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        inner_path = path if key == "non_field_errors" else f"{path}.{key}".lstrip(".")
        yield from _by_field([inner] if isinstance(inner, str) else inner, inner_path)


def handle(error: Exception, context: object) -> HttpResponse | None:
    problem = as_problem(error)
    return None if problem is None else problem_response(problem)
