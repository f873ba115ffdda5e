"""The shapes of the match routes' answers, for the schema. `games.present` builds the answers themselves."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from games import models

Shape = s.Serializer[Any]


@extend_schema_field({"oneOf": [{"$ref": "#/components/schemas/View"}]})
class _View(s.JSONField):
    pass


@extend_schema_field({"$ref": "#/components/schemas/Event"})
class _Event(s.JSONField):
    pass


class Clock(Shape):
    move_seconds = s.FloatField()
    bank_seconds = s.FloatField()

    def to_representation(self, instance: models.Clock) -> dict[str, float]:
        return instance.shown()


class Seat(Shape):
    seat = s.IntegerField()
    player = s.CharField(allow_null=True, help_text="Null while the seat is open.")
    version = s.CharField(allow_null=True)
    seated = s.BooleanField(help_text="False while the seat is open, or its player is only invited.")
    left = s.ChoiceField(["resign", "forfeit"], allow_null=True)
    bank_ms = s.IntegerField(allow_null=True)
    deadline = s.DateTimeField(allow_null=True)


class You(Shape):
    seat = s.IntegerField()
    turn = s.IntegerField(help_text="Send it with your move.")
    legal = s.ListField(child=s.CharField())
    time_left_ms = s.IntegerField(allow_null=True)


class Result(Shape):
    ranks = s.ListField(child=s.IntegerField())
    scores = s.ListField(child=s.IntegerField())
    ending = s.ChoiceField(["won", "drawn", "move_limit", "forfeit", "resigned"])


class Match(Shape):
    id = s.CharField()
    game = s.CharField()
    rules_version = s.IntegerField()
    status = s.ChoiceField(models.Match.Status.values)
    rated = s.BooleanField()
    unrated_reason = s.CharField(allow_null=True)
    tournament = s.CharField(allow_null=True)
    options = s.DictField()
    clock = Clock(allow_null=True)
    house_delay = s.FloatField()
    seats = Seat(many=True)
    seq = s.IntegerField(help_text="That of the last log entry.")
    to_act = s.ListField(child=s.IntegerField())
    view = _View(allow_null=True, help_text="The caller's. Null until the cards are dealt.")
    you = You(allow_null=True, help_text="Null for a spectator.")
    seed_hash = s.CharField()
    seed = s.CharField(allow_null=True, help_text="Null until the match is over.")
    seed_given = s.BooleanField(help_text="The creator chose the seed, and so can know every card.")
    invite_only = s.BooleanField()
    invite_token = s.CharField(allow_null=True, help_text="Shown to the creator alone.")
    result = Result(allow_null=True)
    void_reason = s.ChoiceField(models.Match.VoidReason.values, allow_null=True)
    created_at = s.DateTimeField()
    ended_at = s.DateTimeField(allow_null=True)


class Entry(Shape):
    seq = s.IntegerField()
    kind = s.ChoiceField(["start", "move", "resign", "forfeit", "void"])
    seat = s.IntegerField(allow_null=True)
    action = s.CharField(allow_null=True, help_text="Cut short, or null, where the caller may not know it yet.")
    by = s.ChoiceField(["player", "clock", "house", "staff"])
    at = s.DateTimeField()
    events = s.ListField(child=_Event())


class Export(Match):
    format = s.IntegerField()
    log = Entry(many=True)


class StreamEvent(Shape):
    event = s.ChoiceField(["entry", "match"], required=False)
    id = s.CharField(required=False, help_text="An entry's seq.")
    data = s.CharField(required=False, allow_blank=True, help_text="An Entry or a Match.")  # type: ignore[assignment]


class MatchWithLog(Match):
    log = Entry(many=True, required=False, help_text="The entries after the seq in `seen`.")


class MoveResult(Shape):
    match = s.CharField()
    turn = s.IntegerField()
    ok = s.BooleanField()
    code = s.CharField(required=False)
    detail = s.CharField(required=False)
    legal = s.ListField(child=s.CharField(), required=False)


class Inbox(Shape):
    results = MoveResult(many=True)
    turns = MatchWithLog(many=True)
    ended = MatchWithLog(many=True)


class OptionInfo(Shape):
    description = s.CharField()
    choices = s.ListField(child=s.CharField(), required=False)
    min = s.IntegerField(required=False)
    max = s.IntegerField(required=False)


class Game(Shape):
    slug = s.CharField()
    title = s.CharField()
    rules_version = s.IntegerField()
    min_seats = s.IntegerField()
    max_seats = s.IntegerField()
    options = s.DictField(help_text="Each option's default.")
    option_info = s.DictField(child=OptionInfo())
    house_bots = s.ListField(child=s.CharField(), help_text="Weakest first.")


class Incident(Shape):
    at = s.DateTimeField()
    kind = s.ChoiceField(models.Incident.Kind.values)
    match = s.CharField(allow_null=True)
    detail = s.CharField()


class Note(Shape):
    """A bot's reason for one move."""

    seq = s.IntegerField(help_text="That of the move's log entry.")
    seat = s.IntegerField()
    turn = s.IntegerField()
    note = s.CharField()
