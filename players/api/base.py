"""The bases of every API view."""

from collections.abc import Callable, Sequence
from typing import IO, Any, ClassVar

from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.utils import OpenApiParameter
from rest_framework.permissions import IsAuthenticatedOrReadOnly
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView
from rest_framework.viewsets import ViewSetMixin

from common import limits, rates
from common.api.paging import page
from common.errors import NotAuthenticated, RateLimited
from common.grouping.lanes import LaneName
from players import names, selectors
from players.models import Player
from players.services import idempotency

IDEMPOTENCY_KEY = OpenApiParameter(
    "Idempotency-Key",
    location=OpenApiParameter.HEADER,
    description="Any text of your own. For a day, the same request with it gives what the first one created.",
)


class ApiView(APIView):
    """Needs a key for every method unless `permission_classes` says otherwise."""

    carries_moves: ClassVar[bool] = False
    """A legal move is never rate-limited, so such a view calls `count_unless_moved` once it knows what it was sent."""
    _uncounted = False

    @property
    def caller(self) -> Player:
        assert isinstance(self.request.user, Player)
        return self.request.user

    @property
    def viewer(self) -> Player | None:
        return self.request.user if isinstance(self.request.user, Player) else None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        self._uncounted = self.viewer is not None and self.carries_moves
        if not self._uncounted:
            self._count()
        super().initial(request, *args, **kwargs)

    def handle_exception(self, exc: Exception) -> Response:
        if self._uncounted:
            try:
                self._count()
            except RateLimited as limited:
                exc = limited
        return super().handle_exception(exc)

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Response:
        if request.parser_context:  # it points back at both, so they would wait for the garbage collector
            request.parser_context.clear()
        return super().finalize_response(request, response, *args, **kwargs)

    def count_unless_moved(self, moved: bool) -> None:
        self._uncounted = False
        if not moved:
            self._count()

    def _count(self) -> None:
        if self.viewer:
            rates.spend(limits.KEY_REQUESTS, self.viewer.pk)
        else:
            rates.spend(limits.ADDRESS_REQUESTS, rates.client_address(self.request))


class ApiViewSet(ViewSetMixin, ApiView):
    lookup_field = "id"
    lane = LaneName.DEFAULT  # here so that an `@action` may set it

    def show_page(
        self, shape: type[Serializer[Any]], query: dict[str, Any], items: QuerySet[Any], *order: str, **context: Any
    ) -> Response:
        serializer = shape(context={"viewer": self.viewer, **context})
        return page(self.request, query, items, order, serializer.to_representation)

    @staticmethod
    def show_all(rows: Sequence[Any]) -> Response:
        """A list that is bounded, and so comes in one page."""
        return Response({"results": rows, "next": None})

    @staticmethod
    def download(file: IO[bytes], filename: str, content_type: str) -> FileResponse:
        """Always an attachment, so that no browser shows or runs it."""
        private = {"Cache-Control": "private, no-store"}
        return FileResponse(file, as_attachment=True, filename=filename, content_type=content_type, headers=private)

    def create_once(self, create: Callable[[], str], *content: str) -> str:
        """Run `create`, which gives an id, unless this request's Idempotency-Key shows that it has run.

        `content` stands for a body that is too large to compare.
        """
        request = [self.request.path_info, *(content or [self.request.data])]
        return idempotency.create_once(self.caller, self.request.headers.get("Idempotency-Key"), request, create)


class PublicViewSet(ApiViewSet):
    """Anyone may read. Anything else needs a key."""

    permission_classes = (IsAuthenticatedOrReadOnly,)

    def show(self, shape: type[Serializer[Any]], item: object, status: int = 200) -> Response:
        return Response(shape(item, context={"viewer": self.viewer}).data, status=status)

    def player(self, name: str) -> Player:
        if self.viewer is None and names.handle(name) == "me":
            raise NotAuthenticated("`me` needs a key. Send `Authorization: Bearer KEY`.")
        return selectors.get(name, self.viewer)
