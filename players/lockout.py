"""How django-axes, which locks out password guessers, names them and refuses them."""

from collections.abc import Mapping

from django.http import HttpRequest, HttpResponse

from common.middleware import refuse

from . import names
from .services.accounts import LOCKED_OUT


def guessed_name(request: HttpRequest, credentials: Mapping[str, str] | None) -> str:
    given = credentials or {}
    return names.handle(given.get("username") or given.get("name") or "")[:40]


def locked_out(request: HttpRequest, *_: object) -> HttpResponse:
    return refuse(request, LOCKED_OUT)
