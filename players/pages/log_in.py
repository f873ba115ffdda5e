"""The few things that django-allauth's views need from us before they run."""

import logging
from typing import Any

from allauth.account import views
from allauth.socialaccount.providers.openid_connect import views as provider
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from requests import RequestException

from common.errors import NotFound
from players.models import Player

from .adapters import provider_failed
from .visitors import members_only

logger = logging.getLogger(__name__)


@members_only
def email(request: HttpRequest, person: Player) -> Any:
    if not settings.SENDS_MAIL:
        raise NotFound("This server sends no mail.")
    return views.email(request)


def with_provider(request: HttpRequest, provider_id: str) -> HttpResponse:
    try:
        response: HttpResponse = provider.login(request, provider_id)
    except RequestException as error:
        logger.warning("The OpenID provider could not be reached: %r", error)
        return provider_failed(request, request.GET.get("next"))
    return response
