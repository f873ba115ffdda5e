"""The link with which someone chooses a new password. It works once, and for three days."""

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.http import HttpRequest
from django.urls import reverse

from players.models import Player
from players.services import mail


def new_password_link(request: HttpRequest, person: Player) -> str:
    return password_link(request, f"{user_pk_to_url_str(person)}-{default_token_generator.make_token(person)}")


def password_link(request: HttpRequest, key: str) -> str:
    return mail.link(request, reverse("account_reset_password_from_key", args=key.split("-", 1)))
