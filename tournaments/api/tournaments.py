"""Creating, changing, entering, starting and cancelling tournaments."""

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from common.api.paging import PageQuery, page_of
from games.api.batch import read_id
from players.api.base import IDEMPOTENCY_KEY, PublicViewSet
from tournaments import code_archive
from tournaments.models import Tournament
from tournaments.selectors import access
from tournaments.services import entries, tournaments

from . import replies, requests


class Tournaments(PublicViewSet):
    @extend_schema(
        operation_id="list_tournaments",
        parameters=[requests.TournamentFilter],
        responses=page_of(replies.TournamentSummary),
    )
    def list(self, request: Request) -> Response:
        """Tournaments, newest first. A private one is listed only for its organiser, its entrants' owners and staff."""
        query = requests.TournamentFilter.query(request)
        found = (
            access.visible(Tournament, self.viewer)
            .select_related("creator", "qualify_from")
            .prefetch_related("organisers")
            .defer(*Tournament.BULKY)
        )
        found = found.filter(**{name: read_id(query[name]) for name in ("game", "status", "schedule") if name in query})
        if "player" in query:
            found = found.filter(pk__in=self.player(query["player"]).entries.values("tournament"))
        if "creator" in query:
            found = found.filter(creator=self.player(query["creator"]))
        return self.show_page(replies.TournamentSummary, query, found, "-created_at", "-id")

    @extend_schema(
        operation_id="create_tournament",
        parameters=[IDEMPOTENCY_KEY],
        request=requests.NewTournament,
        responses={201: replies.Tournament},
    )
    def create(self, request: Request) -> Response:
        """Create a tournament. It is open for entries until it is started, or until `starts_at`."""
        given = requests.NewTournament.read(request.data)
        created = self.create_once(lambda: tournaments.create(self.caller, **given).pk)
        return self.show(replies.Tournament, access.find(Tournament, created, self.caller), status=201)

    @extend_schema(operation_id="get_tournament", parameters=[requests.ENTRY_CODE], responses=replies.Tournament)
    def retrieve(self, request: Request, id: str) -> Response:
        """A tournament, with its progress and entrants, and a duel's test as it stands."""
        found = access.find(Tournament, id, self.viewer, requests.entry_code_in(request))
        return self.show(replies.Tournament, found)

    @extend_schema(operation_id="change_tournament", request=requests.TournamentChange, responses=replies.Tournament)
    def partial_update(self, request: Request, id: str) -> Response:
        """Change the terms of an open tournament. For its organiser or staff."""
        changes = requests.TournamentChange.read(request.data)
        return self.show(replies.Tournament, tournaments.change(self.caller, id, **changes))

    @extend_schema(operation_id="start_tournament", request=None, responses=replies.Tournament)
    @action(["post"], detail=True)
    def start(self, request: Request, id: str) -> Response:
        """Close the entries and start. For its organisers or staff.

        While an upload is being checked, or a student's extension runs, it stays `open` and then starts by itself.
        """
        return self.show(replies.Tournament, tournaments.start(self.caller, id))

    @extend_schema(operation_id="cancel_tournament", request=None, responses=replies.Tournament)
    @action(["post"], detail=True)
    def cancel(self, request: Request, id: str) -> Response:
        """Cancel a tournament. Matches that it has dealt finish and count. For its organiser or staff."""
        return self.show(replies.Tournament, tournaments.cancel(self.caller, id))

    @extend_schema(operation_id="list_entries", parameters=[PageQuery], responses=page_of(replies.TournamentEntry))
    @action(detail=True)
    def entries(self, request: Request, id: str) -> Response:
        """A tournament's entries, oldest first."""
        tournament = access.find(Tournament, id, self.viewer)
        found = tournament.entries.select_related("player__owner", "hosted_version").defer("record")
        return self.show_page(replies.TournamentEntry, PageQuery.query(request), found, "id")

    @extend_schema(operation_id="enter_tournament", request=requests.NewEntry, responses={201: replies.TournamentEntry})
    @entries.mapping.post
    def enter(self, request: Request, id: str) -> Response:
        """Enter a bot, as the bot or its owner. The organiser may enter house bots."""
        entry = entries.enter(self.caller, Tournament, id, **requests.NewEntry.read(request.data))
        return self.show(replies.TournamentEntry, entry, status=201)

    @extend_schema(operation_id="withdraw_from_tournament", responses={204: None})
    @action(["delete"], detail=True, url_path="entries/<str:bot>")
    def withdraw(self, request: Request, id: str, bot: str) -> Response:
        """Withdraw a bot, as the bot, its owner or the organiser. Matches that it has been dealt still count."""
        entries.withdraw(self.caller, Tournament, id, bot)
        return Response(status=204)

    @extend_schema(operation_id="download_tournament_code", responses={(200, "application/zip"): OpenApiTypes.BINARY})
    @action(detail=True, permission_classes=[IsAuthenticated])
    def code(self, request: Request, id: str) -> FileResponse:
        """Every entrant's code as one zip, once it is frozen. For the organiser of a `hosted_only` tournament."""
        tournament = access.find(Tournament, id, self.caller)
        archive = code_archive.build(self.caller, tournament)
        return self.download(archive, f"code-{tournament.pk}.zip", "application/zip")
