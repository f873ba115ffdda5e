"""The review of a match that is over."""

from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from common.grouping.lanes import LaneName, in_lane
from common.rates import client_address
from games.services import reviews

from . import replies, requests
from .matches import MatchView


@extend_schema(tags=["matches"])
@in_lane(LaneName.SLOW)
class Review(MatchView):
    permission_classes = (AllowAny,)

    @extend_schema(
        operation_id="get_review",
        parameters=[requests.WithToken],
        responses={200: replies.Review, 202: replies.ReviewProgress},
    )
    def get(self, request: Request, id: str) -> Response:
        """Each seat's chance of winning move by move, and the price of each decision, once the match is over.

        The first request has a worker begin the review. Until it is ready the answer is 202, so ask again.
        """
        match = self.read_match(id, requests.WithToken.query(request))
        body, status = reviews.shown(reviews.of_match(match, reviews.caller(self.viewer, client_address(request))))
        return Response(body, status, headers={"Retry-After": "1"} if status == 202 else None)
