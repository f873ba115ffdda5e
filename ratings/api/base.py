from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from rest_framework.permissions import IsAuthenticatedOrReadOnly
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from common.api.paging import page
from common.errors import NotAuthenticated
from players import names
from players import selectors as players
from players.api.base import ApiView
from players.models import Player


class PublicView(ApiView):
    """Anyone may read. Anything else needs a key."""

    permission_classes = (IsAuthenticatedOrReadOnly,)

    def show(self, shape: type[Serializer[Any]], item: object, status: int = 200) -> Response:
        return Response(shape(item, context={"viewer": self.viewer}).data, status=status)

    def show_page(
        self, shape: type[Serializer[Any]], query: dict[str, Any], items: QuerySet[Any], *order: str, **context: Any
    ) -> Response:
        serializer = shape(context={"viewer": self.viewer, **context})
        return page(self.request, query, items, order, serializer.to_representation)

    @staticmethod
    def show_all(rows: Sequence[Any]) -> Response:
        """A list that is bounded, and so comes in one page."""
        return Response({"results": rows, "next": None})

    def player(self, name: str) -> Player:
        if self.viewer is None and names.handle(name) == "me":
            raise NotAuthenticated("`me` needs a key. Send `Authorization: Bearer KEY`.")
        return players.get(name, self.viewer)
