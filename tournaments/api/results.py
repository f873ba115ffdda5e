"""Results: standings, the cross table, pairings, the bracket, a duel's test, and a schedule's season table."""

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from common.api.paging import page_of, page_or_csv
from common.spreadsheet import csv_download
from players.api.base import PublicViewSet
from tournaments.formats.gauntlet import opponent_seed
from tournaments.models import Schedule, Tournament
from tournaments.selectors import access, lists, standings
from tournaments.spreadsheet import season_csv, standings_csv

from . import replies, requests


class Results(PublicViewSet):
    @extend_schema(
        operation_id="get_standings", parameters=[requests.StandingsQuery], responses=page_or_csv(replies.Standing)
    )
    @action(detail=True)
    def standings(self, request: Request, id: str) -> HttpResponseBase:
        """The standings. Every entrant is in one page, best first. For organisers, the CSV has the class list too."""
        query, tournament = requests.StandingsQuery.query(request), access.find(Tournament, id, self.viewer)
        table = standings.of(tournament)
        if query["format"] == "json":
            return self.show_all(list(replies.Standing(table, many=True).data))
        students = tournament.students.order_by("name", "id") if access.organises(self.viewer, tournament) else ()
        return csv_download(standings_csv(table, list(students)), f"standings-{tournament.pk}.csv", bom=query["bom"])

    @extend_schema(operation_id="get_cross_table", responses=page_of(replies.Meetings))
    @action(detail=True, url_path="cross-table")
    def cross_table(self, request: Request, id: str) -> Response:
        """Each entrant's record against each opponent that it has met here."""
        table = standings.of(access.find(Tournament, id, self.viewer))
        names = {row.entry.seed: row.entry.name for row in table}
        rows = [
            {"player": row.entry.name, "opponent": names[seed], "wins": m.wins, "draws": m.draws, "losses": m.losses}
            for row in table
            for seed, m in sorted(row.record.against.items())
        ]
        return self.show_all(rows)

    @extend_schema(
        operation_id="list_pairings", parameters=[requests.PairingFilter], responses=page_of(replies.Pairing)
    )
    @action(detail=True)
    def pairings(self, request: Request, id: str) -> Response:
        """The matches that have been paired so far, in the order that they are dealt, with walkovers and byes.

        Until a gauntlet has finished, they are listed only for its organisers.
        """
        query, tournament = requests.PairingFilter.query(request), access.find(Tournament, id, self.viewer)
        found = tournament.pairings.filter(**{name: query[name] for name in ("round", "status") if name in query})
        if access.is_sealed_from(self.viewer, tournament):
            found = found.none()
        names = dict(enumerate(lists.entrant_names(tournament)))
        names |= {opponent_seed(place): name for place, name in enumerate(tournament.opponents)}
        return self.show_page(replies.Pairing, query, found, "id", names=names)

    @extend_schema(operation_id="get_bracket", responses=page_of(replies.BracketRound))
    @action(detail=True)
    def bracket(self, request: Request, id: str) -> Response:
        """A knockout's rounds, to the final. Empty before the start, and for other formats."""
        tournament = access.find(Tournament, id, self.viewer)
        rounds = [{"round": number, "series": series} for number, series in enumerate(standings.bracket(tournament), 1)]
        names = lists.entrant_names(tournament)
        return self.show_all(list(replies.BracketRound(rounds, many=True, context={"names": names}).data))

    @extend_schema(operation_id="get_duel_course", responses=page_of(replies.Duel))
    @action(detail=True)
    def duel(self, request: Request, id: str) -> Response:
        """A duel's test from the start until now, to plot. Empty before the start, and for other formats."""
        course = standings.duel_course(access.find(Tournament, id, self.viewer))
        return self.show_all(list(replies.Duel(course, many=True).data))


class Season(PublicViewSet):
    @extend_schema(
        operation_id="get_season_standings",
        parameters=[requests.StandingsQuery],
        responses=page_or_csv(replies.SeasonStanding),
    )
    @action(detail=True)
    def standings(self, request: Request, id: str) -> HttpResponseBase:
        """The season table. It adds up each bot's results in all the runs so far: best first, in one page."""
        query, schedule = requests.StandingsQuery.query(request), access.find(Schedule, id, self.viewer)
        table = standings.season(schedule)
        if query["format"] == "json":
            return self.show_all(list(replies.SeasonStanding(table, many=True).data))
        return csv_download(season_csv(table), f"season-{schedule.pk}.csv", bom=query["bom"])
