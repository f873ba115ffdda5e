"""The guests of an app."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from common.api.inputs import Input, Text
from common.api.paging import PageQuery, page_of
from players.models import Player
from players.services import guests, keys
from players.workflows import workflows

from .base import ApiViewSet


class NewGuest(Input):
    """A guest to make, or what to change about one."""

    display_name = Text(
        max_length=40, required=False, allow_blank=True, allow_null=True, help_text="Shown beside its seats."
    )
    external_id = serializers.CharField(
        max_length=200, required=False, allow_blank=True, allow_null=True, help_text="Your own id for its user."
    )

    def validate(self, attrs: dict[str, str | None]) -> dict[str, str]:
        return {field: value or "" for field, value in attrs.items()}


class GuestFilter(PageQuery):
    external_id = serializers.CharField(max_length=200, required=False)


class Guest(serializers.Serializer[Player]):
    """An unrated player with no password, whom an account owns."""

    name = serializers.CharField()
    display_name = serializers.CharField(allow_blank=True)
    external_id = serializers.CharField(allow_blank=True, help_text="Shown to you alone.")
    created_at = serializers.DateTimeField()


class GuestWithKey(Guest):
    """A guest with its new key."""

    key = serializers.CharField(help_text="The guest's own. Shown this once; the owner's key acts for it too.")


class Guests(ApiViewSet):
    lookup_field = "name"

    @extend_schema(operation_id="list_guests", parameters=[GuestFilter], responses=page_of(Guest))
    def list(self, request: Request) -> Response:
        """List your guests, oldest first."""
        query, own = GuestFilter.query(request), guests.of(self.caller)
        found = own.filter(external_id=query["external_id"]) if "external_id" in query else own
        return self.show_page(Guest, query, found, "id")

    @extend_schema(operation_id="create_guest", request=NewGuest, responses={200: Guest, 201: GuestWithKey})
    def create(self, request: Request) -> Response:
        """Make a guest, whom you may seat and move for. If you have one with this `external_id`, you get that one."""
        guest, key = guests.create(self.caller, **NewGuest.read(request.data))
        return Response({**Guest(guest).data, "key": key}, status=201) if key else Response(Guest(guest).data)

    @extend_schema(operation_id="change_guest", request=NewGuest, responses=Guest)
    def partial_update(self, request: Request, name: str) -> Response:
        """Rename a guest, in its past matches too, or change its `external_id`."""
        return Response(Guest(guests.change(self.caller, name, NewGuest.read(request.data))).data)

    @extend_schema(operation_id="remove_guest", responses={204: None})
    def destroy(self, request: Request, name: str) -> Response:
        """Remove a guest. It resigns its matches, and its results stay."""
        workflows.remove_guests(Player.objects.filter(pk=guests.own(self.caller, name).pk))
        return Response(status=204)

    @extend_schema(operation_id="replace_guest_key", request=None, responses={201: GuestWithKey})
    @action(["post"], detail=True)
    def key(self, request: Request, name: str) -> Response:
        """Give a guest a new key. Its old ones stop working."""
        guest = guests.own(self.caller, name)
        return Response({**Guest(guest).data, "key": keys.replace_all(guest)}, status=201)
