"""The replies of the tournament and schedule routes. The context has the `viewer`, or the entrants' `names` by seed."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from common.api.inputs import OrNull
from games.api.replies import Clock, Shape
from hosting.api.serializers import PlaysLike
from ratings.api.replies import Estimate
from tournaments import forecast, models
from tournaments.selectors import access, lists, standings


class Entrant(s.CharField):
    """A seed, shown as its entrant's name."""

    def to_representation(self, value: Any) -> Any:
        return self.context["names"][value]


class Sprt(Shape):
    """The sequential test that decides a duel."""

    elo0 = s.FloatField()
    elo1 = s.FloatField()
    alpha = s.FloatField()
    beta = s.FloatField()


class Terms(Shape):
    game = s.CharField()
    format = s.ChoiceField(models.Tournament.Format.values)
    table_size = s.IntegerField()
    matches_per_pairing = s.IntegerField()
    margin = s.FloatField(allow_null=True, help_text="If set, `matches_per_pairing` is chosen at the start to give it.")
    opponents = s.ListField(child=s.CharField(), help_text="Of a gauntlet.")
    fuel = s.IntegerField(allow_null=True, help_text="For each turn of a hosted bot. Null is the usual allowance.")
    rounds = s.IntegerField(allow_null=True, help_text="Of a Swiss. Null leaves it to the number of entrants.")
    sprt = Sprt(allow_null=True)
    options = s.DictField()
    clock = Clock()
    rated = s.BooleanField()
    unrated_reason = OrNull()
    max_entrants = s.IntegerField(allow_null=True)
    max_entries_per_owner = s.IntegerField(allow_null=True)
    description = OrNull()
    private = s.BooleanField()
    hosted_only = s.BooleanField(help_text="If so, the organiser can download the code that plays.")
    organisers = s.ListField(child=s.CharField(), source="organisers.all", help_text="Besides its creator.")
    needs_entry_code = s.SerializerMethodField()
    entry_code = s.SerializerMethodField(help_text="Shown to the organiser alone.")

    def get_entry_code(self, competition: models.Competition) -> str | None:
        return competition.entry_code or None if access.manages(self.context["viewer"], competition) else None

    def get_needs_entry_code(self, competition: models.Competition) -> bool:
        return bool(competition.entry_code)


class Progress(Shape):
    """How many of a tournament's matches are settled."""

    done = s.IntegerField()
    total = s.IntegerField(help_text="A forecast until the end, since a series or a duel can be decided early.")


class Qualify(Shape):
    """Where a final's entrants come from."""

    def get_fields(self) -> dict[str, Any]:
        hidden = "Null if that tournament is private, and hidden from you."
        return {"from": s.CharField(allow_null=True, help_text=hidden), "top": s.IntegerField()}


class TournamentSummary(Terms):
    """A tournament, without its entrants."""

    id = s.CharField()
    name = s.CharField()
    status = s.ChoiceField(models.Tournament.Status.values)
    note = OrNull(help_text="Why it ended early or undecided, if it did.")
    left_out = s.DictField(child=s.CharField(), help_text="Why each bot that could not start could not, by name.")
    creator = OrNull()
    schedule = OrNull(source="schedule_id")
    slot = s.DateTimeField(allow_null=True, help_text="The scheduled time of this run.")
    entrant_count = s.IntegerField()
    progress = Progress(source="*")
    qualify = s.SerializerMethodField()
    entries_close_at = s.DateTimeField(allow_null=True)
    starts_at = s.DateTimeField(allow_null=True)
    ends_at = s.DateTimeField(allow_null=True)
    created_at = s.DateTimeField()
    started_at = s.DateTimeField(allow_null=True)
    ended_at = s.DateTimeField(allow_null=True)

    @extend_schema_field(Qualify(allow_null=True))
    def get_qualify(self, tournament: models.Tournament) -> Any:
        if (qualifier := tournament.qualify_from) is None:
            return None
        shown = qualifier.pk if access.can_see(self.context["viewer"], qualifier) else None
        return {"from": shown, "top": tournament.qualify_top}


class Duel(Shape):
    """The sequential test of a duel's first entrant against its second."""

    matches = s.IntegerField(help_text="Those in the test, which starts again when a bot changes version.")
    llr = s.FloatField(help_text="The log-likelihood ratio.")
    bounds = s.ListField(child=s.FloatField(), source="sprt.bounds", help_text="Where it stops, for `h0` and `h1`.")
    elo = Estimate()
    verdict = s.ChoiceField(["h0", "h1"], allow_null=True, help_text="`h1`: the first entrant is the stronger.")


class Forecast(Shape):
    """How precise the result will be, and about what it will take with quick bots on two cores."""

    entrants = s.IntegerField(help_text="The number that this assumes.")
    matches = s.IntegerField()
    margin = s.FloatField(allow_null=True, help_text="Half the width of the 95% interval of a middling share.")
    seconds = s.IntegerField()
    bytes = s.IntegerField()
    words = s.CharField()


class Tournament(TournamentSummary):
    """A tournament, with its entrants."""

    entrants = s.SerializerMethodField(help_text="By seed, once it has started.")
    duel = s.SerializerMethodField()
    seed = s.SerializerMethodField(help_text="Of a gauntlet. Shown to its organisers alone.")
    forecast = s.SerializerMethodField(help_text="Shown to its organisers, until it starts.")

    def get_seed(self, tournament: models.Tournament) -> str | None:
        return access.seed_shown_to(self.context["viewer"], tournament)

    @extend_schema_field(Forecast(allow_null=True))
    def get_forecast(self, tournament: models.Tournament) -> Any:
        shown = access.manages(self.context["viewer"], tournament) and forecast.while_open(tournament)
        return Forecast(shown).data if shown else None

    def get_entrants(self, tournament: models.Tournament) -> list[str]:
        return lists.entrant_names(tournament)

    @extend_schema_field(Duel(allow_null=True))
    def get_duel(self, tournament: models.Tournament) -> Any:
        course = standings.duel_course(tournament)
        return Duel(course[-1]).data if course else None


class StandingEntry(Shape):
    """A bot that is entered in every run of a schedule."""

    bot = s.CharField(source="name")
    owner = OrNull(source="player.owner")
    hosted = s.BooleanField()
    version = OrNull(help_text="The upload that plays, or the label of a bot that is not hosted.")
    created_at = s.DateTimeField()


class TournamentEntry(StandingEntry):
    """A bot that is entered in a tournament."""

    version_number = s.IntegerField(allow_null=True, help_text="Of the upload that plays.")
    withdrawn = s.BooleanField()


class Against(Shape):
    """An entrant's result against one opponent of a gauntlet."""

    played = s.IntegerField()
    points = s.FloatField()
    share = Estimate()
    clearly_beaten = s.BooleanField(help_text="The whole interval of its share is above a half.")


class _Totals(Shape):
    rank = s.IntegerField()
    plays_like = PlaysLike(allow_null=True)
    played = s.IntegerField(source="record.played")
    wins = s.IntegerField(source="record.wins")
    draws = s.IntegerField(source="record.draws")
    losses = s.IntegerField(source="record.losses")
    points = s.FloatField(source="record.points")
    byes = s.IntegerField(source="record.byes", help_text="In a Swiss.")
    absences = s.IntegerField(source="record.absences", help_text="The losses that were walkovers.")
    walkover_wins = s.IntegerField(source="record.walkover_wins", help_text="The wins that were walkovers.")
    player = s.CharField(source="entry.name")
    owner = OrNull(source="entry.player.owner", help_text="Null for a house bot.")


class Standing(_Totals):
    """An entrant's place in a tournament."""

    seed = s.SerializerMethodField(help_text="From 1.")
    version = OrNull(source="entry.version")
    version_number = s.IntegerField(source="entry.version_number", allow_null=True, help_text="Of a frozen upload.")
    withdrawn = s.BooleanField(source="entry.withdrawn")
    tie_breaks = s.DictField(child=s.FloatField(), help_text="The figures that rank it, the most important first.")
    strength = Estimate(allow_null=True, help_text="Bradley–Terry, from this tournament alone. The mean is 1500.")
    yardstick = s.BooleanField(help_text="A house bot that is there for comparison, and moves no one's rank.")
    share = Estimate(allow_null=True, help_text="Of its points, from 0 to 1. In a gauntlet or a round robin.")
    against = s.DictField(child=Against(), allow_null=True, help_text="In a gauntlet, by opponent.")
    clearly_above = s.ListField(child=s.CharField(), allow_null=True, help_text="In a gauntlet: yardsticks, by name.")
    too_close = s.SerializerMethodField(help_text="Once a gauntlet is over: those that it can't be told apart from.")

    def get_too_close(self, standing: standings.Standing) -> list[str] | None:
        return None if standing.too_close is None else [other.entry.name for other in standing.too_close]

    def get_seed(self, standing: standings.Standing) -> int:
        return standing.entry.seed + 1


class SeasonStanding(_Totals):
    """A bot's results in all the runs of a schedule. Bots that are level on points and wins share a rank."""

    runs = s.IntegerField()


class Meetings(Shape):
    """One entrant's record against another."""

    player = s.CharField()
    opponent = s.CharField()
    wins = s.IntegerField()
    draws = s.IntegerField()
    losses = s.IntegerField()


class Pairing(Shape):
    """One match that the format has asked for, or a bye."""

    round = s.IntegerField()
    table = s.IntegerField()
    leg = s.IntegerField()
    players = s.ListField(child=Entrant(), source="seeds", help_text="In seat order.")
    status = s.ChoiceField(models.Pairing.Status.values)
    match = OrNull(source="match_id")
    absent = s.ListField(child=Entrant(), help_text="Those who lost it by walkover.")
    ranks = s.ListField(child=s.IntegerField(allow_null=True), allow_null=True, help_text="Null for the absent.")


class Series(Shape):
    """One place in a knockout's bracket."""

    players = s.ListField(child=Entrant(allow_null=True), source="sides", help_text="Null: not yet known, or a bye.")
    points = s.ListField(child=s.FloatField())
    played = s.IntegerField()
    winner = Entrant(allow_null=True, help_text="Null until it is decided, and if neither side came.")


class BracketRound(Shape):
    """One round of a knockout."""

    round = s.IntegerField()
    series = Series(many=True)


class ScheduledTerms(Terms):
    """The terms of each run of a schedule."""

    name = s.CharField(source="tournament_name")


class Schedule(Shape):
    """A recurring tournament."""

    id = s.CharField()
    name = s.CharField()
    creator = OrNull()
    cron = s.CharField()
    timezone = s.CharField()
    when = s.CharField(help_text="The cron line in words.")
    duration_minutes = s.IntegerField(allow_null=True)
    tournament = ScheduledTerms(source="*")
    paused = s.BooleanField()
    next_at = s.DateTimeField(allow_null=True)
    note = OrNull(help_text="Why its last slot was skipped, if it was.")
    created_at = s.DateTimeField()
