from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from cardhall.rules import GAMES
from common.api.inputs import Choice, Input
from games.api import replies
from games.api.matches import MatchViewSet

from . import services


class Queue(Input):
    game = Choice(list(GAMES))
    rated = serializers.BooleanField(required=False)


class MatchQueue(MatchViewSet):
    @extend_schema(operation_id="join_queue", request=Queue, responses={201: replies.Match})
    def create(self, request: Request) -> Response:
        """Join a waiting match of near rating, or open one, which waits ten minutes. Asking again looks again."""
        return self.show_match(services.join(self.caller, **Queue.read(request.data)), status=201)
