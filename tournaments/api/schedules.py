"""Recurring tournaments, and their standing entries."""

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from common.api.paging import PageQuery, page_of
from players.api.base import IDEMPOTENCY_KEY, PublicViewSet
from ratings.api.requests import GameFilter
from tournaments.models import Schedule
from tournaments.selectors import access
from tournaments.services import entries, schedules

from . import replies, requests


class Schedules(PublicViewSet):
    @extend_schema(operation_id="list_schedules", parameters=[GameFilter], responses=page_of(replies.Schedule))
    def list(self, request: Request) -> Response:
        """Schedules, oldest first. A private one is listed only for its organiser, its entrants' owners and staff."""
        query = GameFilter.query(request)
        found = access.visible(Schedule, self.viewer).select_related("creator")
        if "game" in query:
            found = found.filter(game=query["game"])
        return self.show_page(replies.Schedule, query, found, "created_at", "id")

    @extend_schema(
        operation_id="create_schedule",
        parameters=[IDEMPOTENCY_KEY],
        request=requests.NewSchedule,
        responses={201: replies.Schedule},
    )
    def create(self, request: Request) -> Response:
        """Create a recurring tournament. Any person may have a few."""
        given = requests.NewSchedule.read(request.data)
        created = self.create_once(lambda: schedules.create(self.caller, **given).pk)
        return self.show(replies.Schedule, access.find(Schedule, created, self.caller), status=201)

    @extend_schema(operation_id="get_schedule", parameters=[requests.ENTRY_CODE], responses=replies.Schedule)
    def retrieve(self, request: Request, id: str) -> Response:
        """A schedule. GET /tournaments?schedule=ID lists its runs."""
        found = access.find(Schedule, id, self.viewer, requests.entry_code_in(request))
        return self.show(replies.Schedule, found)

    @extend_schema(operation_id="change_schedule", request=requests.ScheduleChange, responses=replies.Schedule)
    def partial_update(self, request: Request, id: str) -> Response:
        """Change a schedule, from its next run on. For its organiser or staff."""
        changes = requests.ScheduleChange.read(request.data)
        return self.show(replies.Schedule, schedules.change(self.caller, id, **changes))

    @extend_schema(operation_id="delete_schedule", responses={204: None})
    def destroy(self, request: Request, id: str) -> Response:
        """Delete a schedule. Its tournaments stay. For its organiser or staff."""
        schedules.delete(self.caller, id)
        return Response(status=204)

    @extend_schema(operation_id="pause_schedule", request=None, responses=replies.Schedule)
    @action(["post"], detail=True)
    def pause(self, request: Request, id: str) -> Response:
        """Pause a schedule, so that it starts no runs until it is resumed. For its organiser or staff."""
        return self.show(replies.Schedule, schedules.pause(self.caller, id))

    @extend_schema(operation_id="resume_schedule", request=None, responses=replies.Schedule)
    @action(["post"], detail=True)
    def resume(self, request: Request, id: str) -> Response:
        """Resume a schedule from its next slot. For its organiser or staff."""
        return self.show(replies.Schedule, schedules.resume(self.caller, id))

    @extend_schema(operation_id="run_schedule", request=None, responses={201: replies.Tournament})
    @action(["post"], detail=True)
    def run(self, request: Request, id: str) -> Response:
        """Start an extra run at once. For its organiser or staff."""
        return self.show(replies.Tournament, schedules.run_now(self.caller, id), status=201)

    @extend_schema(
        operation_id="list_standing_entries", parameters=[PageQuery], responses=page_of(replies.StandingEntry)
    )
    @action(detail=True)
    def entries(self, request: Request, id: str) -> Response:
        """The bots that are entered in every run."""
        found = access.find(Schedule, id, self.viewer).entries.select_related("player__owner")
        return self.show_page(replies.StandingEntry, PageQuery.query(request), found, "id")

    @extend_schema(operation_id="enter_schedule", request=requests.NewEntry, responses={201: replies.StandingEntry})
    @entries.mapping.post
    def enter(self, request: Request, id: str) -> Response:
        """Enter a bot in every run from the next on, as the bot or its owner."""
        entry = entries.enter(self.caller, Schedule, id, **requests.NewEntry.read(request.data))
        return self.show(replies.StandingEntry, entry, status=201)

    @extend_schema(operation_id="withdraw_from_schedule", responses={204: None})
    @action(["delete"], detail=True, url_path="entries/<str:bot>")
    def withdraw(self, request: Request, id: str, bot: str) -> Response:
        """Leave a bot out of the runs to come, as the bot, its owner or the organiser."""
        entries.withdraw(self.caller, Schedule, id, bot)
        return Response(status=204)
