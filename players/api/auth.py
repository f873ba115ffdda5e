"""Who is calling: the holder of a key, or on the site the holder of a session cookie."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from common import limits, rates
from common.errors import Forbidden, NotAuthenticated
from players.models import Player
from players.services import keys


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Player, str] | None:
        words = request.META.get("HTTP_AUTHORIZATION", "").split()
        if not words:
            return None
        player = keys.holder(words[1]) if len(words) == 2 and words[0].lower() == "bearer" else None
        if player is None:
            rates.spend(limits.ADDRESS_REQUESTS, rates.client_address(request))
            raise NotAuthenticated(
                "This key is wrong or revoked. Send `Authorization: Bearer KEY`; POST /api/v1/keys makes a new one."
            )
        if not player.is_active:
            raise Forbidden(f"{player.name} is suspended. Ask the operator.")
        return player, words[1]


class KeyScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = KeyAuthentication
    name = "key"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
