from typing import Any

from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.permissions import AllowAny, IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from common.api.paging import PageQuery, page_of
from common.errors import NotFound
from common.rates import client_address
from players import selectors
from players.models import Player
from players.services import accounts, bots, keys, sign_up
from players.workflows import workflows

from . import serializers
from .base import ApiViewSet


def _new_key(player: Player) -> Response:
    key, text = keys.issue(player)
    return Response({"id": key.pk, "name": player.name, "key": text}, status=201)


def _bot(bot: Player, settings: dict[str, Any]) -> dict[str, Any]:
    secret = {"webhook_secret": bot.webhook_secret} if settings.get("webhook_url") else {}
    return {**serializers.Bot(bot).data, **secret}


@extend_schema(tags=["players"])
class Account(ApiViewSet):
    @extend_schema(operation_id="sign_up", request=serializers.Credentials, responses={201: serializers.NewKey})
    @action(["post"], detail=False, authentication_classes=[], permission_classes=[AllowAny])
    def users(self, request: Request) -> Response:
        """Sign up, and get a first key."""
        given = serializers.Credentials.read(request.data)
        return _new_key(sign_up.create_member(**given, address=client_address(request)))

    @extend_schema(operation_id="get_me", responses=serializers.Me)
    @action(detail=False)
    def me(self, request: Request) -> Response:
        """Whose key this is."""
        return Response(serializers.Me(self.caller).data)

    @extend_schema(operation_id="delete_me", responses={204: None})
    @me.mapping.delete
    def close(self, request: Request) -> Response:
        """Delete your account, resign your matches and retire your bots. Results stay, under a placeholder."""
        workflows.close_account(self.caller)
        return Response(status=204)


@extend_schema(tags=["players"])
class Keys(ApiViewSet):
    lookup_value_converter = "int"

    def get_authenticators(self) -> list[Any]:
        # A password must work even from a client that still sends its revoked key.
        posting = self.request is not None and self.request.method == "POST"
        return [] if posting and not self.detail else super().get_authenticators()

    def get_permissions(self) -> list[Any]:
        return [AllowAny() if self.action == "create" else IsAuthenticated()]

    @extend_schema(operation_id="list_keys", parameters=[PageQuery], responses=page_of(serializers.KeyInfo))
    def list(self, request: Request) -> Response:
        """Your keys."""
        return self.show_page(serializers.KeyInfo, PageQuery.query(request), self.caller.keys.all(), "id")

    @extend_schema(
        operation_id="create_key", request=serializers.Credentials, responses={201: serializers.NewKey}, auth=[]
    )
    def create(self, request: Request) -> Response:
        """Get another key with your password."""
        return _new_key(accounts.log_in(request, **serializers.Credentials.read(request.data)))

    @extend_schema(operation_id="revoke_key", responses={204: None})
    def destroy(self, request: Request, id: int) -> Response:
        """Revoke one of your keys."""
        revoked, _ = self.caller.keys.filter(pk=id).delete()
        if not revoked:
            raise NotFound("You have no key with this id. GET /api/v1/keys lists them.")
        return Response(status=204)


class Bots(ApiViewSet):
    lookup_field = "name"

    @extend_schema(operation_id="list_bots", parameters=[PageQuery], responses=page_of(serializers.Bot))
    def list(self, request: Request) -> Response:
        """Your bots, less those that are retired."""
        return self.show_page(serializers.Bot, PageQuery.query(request), self.caller.bots.filter(retired_at=None), "id")

    @extend_schema(operation_id="create_bot", request=serializers.NewBot, responses={201: serializers.BotWithSecrets})
    def create(self, request: Request) -> Response:
        """Register a bot, and get its key."""
        given = serializers.NewBot.read(request.data)
        with transaction.atomic():
            bot = bots.create(self.caller, **given)
            return Response({**_bot(bot, given), "key": keys.issue(bot)[1]}, status=201)

    @extend_schema(operation_id="get_bot", responses=serializers.Bot)
    def retrieve(self, request: Request, name: str) -> Response:
        """A bot's settings, for its owner and itself. Anyone can read /players/{name}."""
        return Response(_bot(selectors.own_bot(self.caller, name, or_itself=True), {}))

    @extend_schema(operation_id="change_bot", request=serializers.BotChange, responses=serializers.BotWithSecrets)
    def partial_update(self, request: Request, name: str) -> Response:
        """Change your bot's settings. A null `webhook_url` removes the webhook and its secret."""
        bot, given = selectors.own_bot(self.caller, name), serializers.BotChange.read(request.data)
        bots.change(bot, **given)
        return Response(_bot(bot, given))

    @extend_schema(operation_id="retire_bot", responses={204: None})
    def destroy(self, request: Request, name: str) -> Response:
        """Retire your bot. It resigns its matches and keeps its history."""
        workflows.retire(selectors.own_bot(self.caller, name))
        return Response(status=204)

    @extend_schema(operation_id="rotate_bot_key", request=None, responses={201: serializers.BotWithSecrets})
    @action(["post"], detail=True)
    def key(self, request: Request, name: str) -> Response:
        """Give your bot a new key. The old one stops working."""
        bot = selectors.own_bot(self.caller, name)
        return Response({**_bot(bot, {}), "key": bots.rotate_key(bot)}, status=201)
