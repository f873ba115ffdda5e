"""The link with which someone chooses a new password. It works once, and for three days."""

from django.http import HttpRequest
from django.urls import reverse

from players.services import mail


def password_link(request: HttpRequest, key: str) -> str:
    return mail.link(request, reverse("account_reset_password_from_key", args=key.split("-", 1)))
