"""The guests of an app."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from common.api.inputs import Input, Text
from common.api.paging import PageQuery, page, page_of
from players.models import Player
from players.services import guests
from players.workflows import workflows

from .base import ApiView


class NewGuest(Input):
    """A guest to make."""

    display_name = Text(
        max_length=40, required=False, allow_blank=True, allow_null=True, help_text="Shown beside its seats."
    )


class Guest(serializers.Serializer[Player]):
    """An unrated player with no password, whom an account owns."""

    name = serializers.CharField()
    display_name = serializers.CharField(allow_blank=True)
    created_at = serializers.DateTimeField()


class GuestWithKey(Guest):
    """A new guest."""

    key = serializers.CharField(help_text="The guest's own. Shown this once; the owner's key acts for it too.")


@extend_schema(tags=["guests"])
class Guests(ApiView):
    @extend_schema(operation_id="list_guests", parameters=[PageQuery], responses=page_of(Guest))
    def get(self, request: Request) -> Response:
        """List your guests, oldest first."""
        return page(request, PageQuery.query(request), guests.of(self.caller), ["id"], Guest().to_representation)

    @extend_schema(operation_id="create_guest", request=NewGuest, responses={201: GuestWithKey})
    def post(self, request: Request) -> Response:
        """Make a guest, whom you may seat and move for."""
        guest, key = guests.create(self.caller, NewGuest.read(request.data).get("display_name") or "")
        return Response({**Guest(guest).data, "key": key}, status=201)


@extend_schema(tags=["guests"])
class OneGuest(ApiView):
    @extend_schema(operation_id="remove_guest", responses={204: None})
    def delete(self, request: Request, name: str) -> Response:
        """Remove a guest. It resigns its matches, and its results stay."""
        workflows.remove_guests(Player.objects.filter(pk=guests.own(self.caller, name).pk))
        return Response(status=204)
