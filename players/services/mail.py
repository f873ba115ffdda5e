"""Sending mail. `settings.SENDS_MAIL` says whether there is a mail server."""

from django.conf import settings
from django.http import HttpRequest

from common.enqueue import enqueue_on_commit
from common.errors import Conflict


def send(to: str, subject: str, body: str) -> None:
    """A worker sends it after the commit, so no request waits for the mail server."""
    if not settings.SENDS_MAIL:
        raise Conflict("This server sends no mail.")
    enqueue_on_commit("players.send_mail", to, " ".join(subject.split()), body)


def link(request: HttpRequest, path: str) -> str:
    """The whole address of one of our pages, for someone else to open."""
    return f"{settings.SITE_URL}{path}" if settings.SITE_URL else request.build_absolute_uri(path)
