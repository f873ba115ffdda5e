"""The answers of the match routes, for the schema. A match's own JSON is defined in `cardhall.match_json`."""

from typing import Annotated, Any, ClassVar, NotRequired

from rest_framework import serializers as s

from cardhall import match_json, review
from cardhall.match_json import Doc
from games import models

Shape = s.Serializer[Any]


class InboxMatch(match_json.MatchWithLog):
    """A match with the log entries that the caller has not seen."""

    player: NotRequired[Annotated[str, Doc("In a call for guests: the guest whose seat `you` is.")]]


class InboxTurn(InboxMatch):
    """A match in which the caller may move."""

    you: Annotated[match_json.You, Doc("The seat that may move.")]  # type: ignore[misc]


class FromTypedDict(Shape):
    """Stands for a TypedDict where the schema needs a serializer. `games.api.schema` describes it."""

    typed_dict: ClassVar[type]


class Clock(FromTypedDict):
    typed_dict = match_json.Clock

    def to_representation(self, instance: models.Clock) -> dict[str, Any]:
        return dict(instance.shown)


def _shape(name: str, typed_dict: type) -> type[FromTypedDict]:
    return type(name, (FromTypedDict,), {"typed_dict": typed_dict})


Match = _shape("Match", match_json.Match)
MatchWithLog = _shape("MatchWithLog", InboxMatch)
Turn = _shape("Turn", InboxTurn)
Entry = _shape("Entry", match_json.Entry)
Export = _shape("Export", match_json.Export)
Review = _shape("Review", review.Review)


class ReviewProgress(Shape):
    done = s.IntegerField(help_text="The log entries that have been judged.")
    total = s.IntegerField()


class StreamEvent(Shape):
    event = s.ChoiceField(["entry", "match"], required=False)
    id = s.CharField(required=False, help_text="An entry's seq.")
    data = s.CharField(required=False, allow_blank=True, help_text="An Entry or a Match.")  # type: ignore[assignment]


class MoveResult(Shape):
    match = s.CharField()
    turn = s.IntegerField()
    player = s.CharField(required=False, help_text="The guest that the move named.")
    ok = s.BooleanField()
    code = s.CharField(required=False)
    detail = s.CharField(required=False)
    legal = s.ListField(child=s.CharField(), required=False)


class Inbox(Shape):
    results = MoveResult(many=True)
    turns = Turn(many=True)
    ended = MatchWithLog(many=True)


class OptionInfo(Shape):
    label = s.CharField(help_text="Its name in a player's words.")  # type: ignore[assignment]
    description = s.CharField()
    house_rule = s.BooleanField(help_text="Whether it departs from the printed rules.")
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
    family_rules = s.DictField(help_text="The options that families most often play by. Empty if it has none.")
    house_bots = s.ListField(child=s.CharField(), help_text="Weakest first.")


class Rules(Shape):
    game = s.CharField()
    options = s.DictField(help_text="Every option, with the defaults filled in.")
    text = s.CharField()


class Incident(Shape):
    at = s.DateTimeField()
    kind = s.ChoiceField(models.Incident.Kind.values)
    match = s.CharField(allow_null=True)
    draft = s.BooleanField(help_text="It happened in a try from the editor, and not to a version.")
    detail = s.CharField()


class Note(Shape):
    """A bot's reason for one move."""

    seq = s.IntegerField(help_text="That of the move's log entry.")
    seat = s.IntegerField()
    turn = s.IntegerField()
    note = s.CharField(source="text")
