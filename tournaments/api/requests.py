"""The request bodies and queries of the tournament and schedule routes."""

from contextlib import suppress
from datetime import UTC, date, datetime, time
from typing import Any
from urllib.parse import unquote

from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.request import Request

from cardhall.rules import GAMES
from cardhall.sandbox.limits import FUEL_ALLOWANCE
from common import limits
from common.api.inputs import Choice, Count, Input, Number, Text
from common.api.paging import PageQuery
from games.api.requests import ClockInput
from games.models.clock import TOURNAMENT_CLOCK
from ratings.api.requests import GameFilter, player_name
from tournaments.models import Pairing, Tournament

_YEAR_MINUTES = 366 * 24 * 60
ENTRY_CODE = OpenApiParameter(
    "entry_code", description="Shows a private one before you enter. `Cookie: code=CODE` keeps it out of logs."
)


def entry_code_in(request: Request) -> str:
    return request.query_params.get("entry_code") or unquote(request.COOKIES.get("code", ""))


def _entry_code(help_text: str) -> Text:
    most = limits.ENTRY_CODE_LENGTH
    return Text(max_length=most, required=False, allow_null=True, allow_blank=True, help_text=help_text)


class Moment(serializers.DateTimeField):
    """A time with no offset is in UTC. A date alone means `of_day` on that day."""

    def __init__(self, help_text: str, of_day: time = time.max) -> None:
        self.of_day = of_day
        super().__init__(required=False, allow_null=True, default_timezone=UTC, help_text=help_text)

    def to_internal_value(self, value: Any) -> datetime:
        if isinstance(value, str):
            value = value.strip().upper()
            with suppress(ValueError):
                value = datetime.combine(date.fromisoformat(value), self.of_day)
        moment = super().to_internal_value(value)
        if not 1970 <= moment.year < 3000:
            raise serializers.ValidationError("The year must be from 1970 to 2999.")
        return moment


class _Paragraphs(serializers.CharField):
    """Plain text that may have line breaks."""

    def to_internal_value(self, data: Any) -> str:
        lines = super().to_internal_value(data).splitlines()
        return "\n".join(Text().to_internal_value(line) for line in lines)


class TournamentClock(ClockInput):
    """2 seconds a move and a bank of 20, unless given."""

    usual = TOURNAMENT_CLOCK


class SprtInput(Input):
    """The sequential test that decides a duel."""

    elo0 = Number(required=False, help_text="The first bot's lead in Elo if it is no better. 0 unless given.")
    elo1 = Number(required=False, help_text="Its lead if it is better. 20 unless given.")
    alpha = Number(required=False, help_text="The chance of a false `h1`. 0.05 unless given.")
    beta = Number(required=False, help_text="The chance of a false `h0`. 0.05 unless given.")


class TermsInput(Input):
    """What is played, how, and by whom."""

    name = Text(max_length=limits.TITLE_LENGTH, required=False)
    game = Choice(list(GAMES))
    format = Choice(Tournament.Format.values)
    table_size = Count(required=False, help_text="2 unless given, and always 2 in a knockout or a duel.")
    matches_per_pairing = Count(
        min_value=1,
        required=False,
        allow_null=True,
        help_text="2 unless given. In a knockout, a series is the best of this many (3). In a duel, the cap (5000). "
        "In a gauntlet, the matches against each opponent: a multiple of `table_size`, and about 400 in all.",
    )
    margin = Number(
        min_value=0.01,
        max_value=0.5,
        required=False,
        allow_null=True,
        help_text="In a round robin or Swiss, choose the matches at the start to give each share to ± this, as 0.05.",
    )
    opponents = serializers.ListField(
        child=player_name(),
        max_length=limits.GAUNTLET_OPPONENTS,
        required=False,
        allow_null=True,
        help_text="For a gauntlet: house bots, and your own hosted bots. By default, the quick house bots but random.",
    )
    fuel = Count(
        min_value=FUEL_ALLOWANCE // 20,
        max_value=FUEL_ALLOWANCE,
        required=False,
        allow_null=True,
        help_text="For each turn of a hosted bot. Its bank shrinks in proportion.",
    )
    rounds = Count(
        min_value=1, max_value=limits.SWISS_ROUNDS, required=False, allow_null=True, help_text="For a Swiss."
    )
    sprt = SprtInput(required=False, allow_null=True, help_text="For a duel.")
    options = serializers.DictField(required=False, allow_null=True, help_text="GET /games lists them.")
    clock = TournamentClock(
        required=False, error_messages={"null": "A tournament needs a clock, or one silent bot would hold it up."}
    )
    rated = serializers.BooleanField(required=False, allow_null=True, help_text="By default, wherever it can be.")
    max_entrants = Count(min_value=2, max_value=limits.ENTRANTS, required=False, allow_null=True)
    max_entries_per_owner = Count(min_value=1, max_value=limits.ENTRANTS, required=False, allow_null=True)
    entry_code = _entry_code("If set, only those who know it can enter. A private tournament is given one if need be.")
    description = _Paragraphs(
        max_length=limits.DESCRIPTION_LENGTH, required=False, allow_null=True, allow_blank=True, help_text="Plain text."
    )
    private = serializers.BooleanField(
        required=False, help_text="Only the organiser, entrants' owners and staff see it and its matches. Never rated."
    )
    hosted_only = serializers.BooleanField(
        required=False, help_text="Only hosted bots enter, and the organiser can download the code that plays."
    )
    organisers = serializers.ListField(
        child=player_name(),
        max_length=limits.ORGANISERS,
        required=False,
        help_text="Other people who may do all that you may, except change this list.",
    )


class TermsChange(TermsInput):
    """Only the terms that are given change."""

    game = Choice(list(GAMES), required=False)
    format = Choice(Tournament.Format.values, required=False)


class TermsAndEntrants(TermsInput):
    """Terms, and the first entrants."""

    entrants = serializers.ListField(
        child=player_name(),
        max_length=limits.ENTRANTS,
        required=False,
        help_text="Your own bots, and house bots. In a duel, `BOT@3` is version 3 of a hosted bot.",
    )


class QualifyInput(Input):
    """Makes it a final: the best of another tournament enter, with their versions, and it starts when that one ends."""

    def get_fields(self) -> dict[str, Any]:
        return {
            "from": serializers.CharField(max_length=40, help_text="The id of a tournament of the same organiser."),
            "top": Count(min_value=2, max_value=limits.ENTRANTS, help_text="How many qualify."),
        }


class _Timing(Input):
    """With the rest that a tournament has and a schedule has not."""

    seed = serializers.CharField(
        max_length=200,
        required=False,
        allow_null=True,
        allow_blank=True,
        help_text="64 hex digits that fix a gauntlet's deals. Random unless given.",
    )
    entries_close_at = Moment("Then each hosted entrant's version is frozen. A date alone means the end of that day.")
    starts_at = Moment("Without it, the tournament waits for POST …/start.", time.min)
    ends_at = Moment("No match is dealt after this.")
    qualify = QualifyInput(required=False, allow_null=True)


class NewTournament(TermsAndEntrants, _Timing):
    """A tournament's name, terms, times and first entrants."""

    name = Text(max_length=limits.TITLE_LENGTH)


class TournamentChange(TermsChange, _Timing):
    """Only the fields that are given change. Null removes a time or a limit."""


class NewEntry(Input):
    """A bot to enter."""

    bot = player_name()
    entry_code = _entry_code("If the organiser set one.")


class NewSchedule(Input):
    """A recurring tournament."""

    name = Text(max_length=limits.TITLE_LENGTH)
    cron = serializers.CharField(max_length=200, help_text="Five fields, or `@hourly`, `@daily` and the like.")
    timezone = serializers.CharField(max_length=64, required=False, help_text="Such as Europe/Paris. UTC unless given.")
    duration_minutes = Count(
        min_value=1, max_value=_YEAR_MINUTES, required=False, allow_null=True, help_text="Gives each run an end time."
    )
    tournament: Input = TermsAndEntrants(help_text="Its `entrants` become standing entries.")


class ScheduleChange(NewSchedule):
    """Only the fields that are given change."""

    name = Text(max_length=limits.TITLE_LENGTH, required=False)
    cron = serializers.CharField(max_length=200, required=False)
    tournament = TermsInput(required=False, help_text="Replaces all of the terms, but a private one stays so.")
    tournament_changes = TermsChange(required=False, help_text="Changes only the terms that it names.")


class TournamentFilter(GameFilter):
    status = Choice(Tournament.Status.values, required=False)
    schedule = serializers.CharField(max_length=40, required=False)
    player = player_name(required=False, help_text="An entrant.")
    creator = player_name(required=False)


class PairingFilter(PageQuery):
    round = Count(required=False)
    status = Choice(Pairing.Status.values, required=False)


class StandingsQuery(Input):
    format = Choice(["json", "csv"], default="json")
    bom = serializers.BooleanField(default=False, help_text="Begin a CSV with a byte-order mark, as Excel needs.")
