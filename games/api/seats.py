"""Taking and giving up seats."""

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from common import uptime
from games.services import lobby, moves

from . import replies, requests
from .batch import read_id
from .matches import MatchViewSet


class Seats(MatchViewSet):
    @extend_schema(operation_id="join_match", request=requests.Join, responses=replies.Match)
    @action(["post"], detail=True)
    def join(self, request: Request, id: str) -> Response:
        """Take the seat that you were invited to, or an open one."""
        given = requests.Join.read(request.data)
        guest = self.guest(given)
        return self.show_match(lobby.join(self.caller, read_id(id), given.get("token"), guest=guest), guest=guest)

    @extend_schema(operation_id="leave_match", request=requests.ForGuest, responses=replies.Match)
    @action(["post"], detail=True)
    def leave(self, request: Request, id: str) -> Response:
        """Give up your seat before the deal. The match goes on waiting."""
        guest = self.guest(requests.ForGuest.read(request.data))
        return self.show_match(lobby.leave(guest or self.caller, read_id(id)), guest=guest)

    @extend_schema(operation_id="fill_seat", request=requests.Fill, responses=replies.Match)
    @action(["post"], detail=True)
    def fill(self, request: Request, id: str) -> Response:
        """Put a house bot in an open seat. For the match's creator; the cards are dealt if that fills the table."""
        return self.show_match(lobby.fill(self.caller, read_id(id), **requests.Fill.read(request.data)))

    @extend_schema(operation_id="start_match", request=None, responses=replies.Match)
    @action(["post"], detail=True)
    def start(self, request: Request, id: str) -> Response:
        """Deal to those who have come. For the match's creator; the empty seats are dropped."""
        return self.show_match(lobby.start(self.caller, read_id(id)))

    @extend_schema(operation_id="decline_match", request=requests.ForGuest, responses=replies.Match)
    @action(["post"], detail=True)
    def decline(self, request: Request, id: str) -> Response:
        """Turn down an invitation, which voids the match."""
        guest = self.guest(requests.ForGuest.read(request.data))
        return self.show_match(lobby.decline(guest or self.caller, read_id(id)), guest=guest)

    @extend_schema(operation_id="resign_match", request=requests.ForGuest, responses=replies.Match)
    @action(["post"], detail=True)
    def resign(self, request: Request, id: str) -> Response:
        """Give up, or cancel a match that has not begun."""
        guest = self.guest(requests.ForGuest.read(request.data))
        return self.show_match(moves.resign(guest or self.caller, read_id(id), uptime.in_request()), guest=guest)

    @extend_schema(operation_id="hold_for_jump", tags=["moves"], request=requests.ForGuest, responses=replies.Match)
    @action(["post"], detail=True)
    def hold(self, request: Request, id: str) -> Response:
        """Have the server's bots wait up to ten seconds, while a person finishes a jump-in."""
        guest = self.guest(requests.ForGuest.read(request.data))
        return self.show_match(moves.hold_for_jump(guest or self.caller, read_id(id), uptime.in_request()), guest=guest)
