"""The base of every API view."""

from collections.abc import Callable
from typing import Any, ClassVar

from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from common import limits, rates
from common.errors import RateLimited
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

    def count_unless_moved(self, moved: bool) -> None:
        self._uncounted = False
        if not moved:
            self._count()

    def _count(self) -> None:
        if self.viewer:
            rates.spend(limits.KEY_REQUESTS, self.viewer.pk)
        else:
            rates.spend(limits.ADDRESS_REQUESTS, rates.client_address(self.request._request))

    def create_once(self, create: Callable[[], str]) -> str:
        """Run `create`, which gives an id, unless this request's Idempotency-Key shows that it has run."""
        request = [self.request.path_info, self.request.data]
        return idempotency.create_once(self.caller, self.request.headers.get("Idempotency-Key"), request, create)
