"""Makes a form that creates something safe to send twice. Its template needs `{% idempotency_key %}`."""

import hashlib
from collections.abc import Callable

from django.http import HttpRequest

from players.models import Player
from players.services import idempotency


def key_of(request: HttpRequest) -> str:
    """The same for two requests only if one showing of a form was sent twice, unchanged. Empty if it has no key."""
    if not request.POST.get("idempotency_key"):
        return ""
    fields = [(name, values) for name, values in request.POST.lists() if name != "csrfmiddlewaretoken"]
    files = [(file.name, file.size) for name in request.FILES for file in request.FILES.getlist(name)]
    return hashlib.sha256(ascii([request.path, fields, files]).encode()).hexdigest()


def create_once(request: HttpRequest, person: Player, create: Callable[[], object]) -> str:
    """The id that `create` returns, or that it returned when this form was first sent."""
    return idempotency.create_once(person, key_of(request), None, lambda: str(create()))
