"""What the match routes take."""

from dataclasses import replace
from typing import Any

import orjson
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request

from cardhall.rules import GAMES
from common import limits
from common.api.inputs import Choice, Count, Input, Number
from common.api.paging import PageQuery
from games.models import Clock, Match
from games.models.clock import DEFAULT_CLOCK

from .batch import BatchMove, read_moves, read_seen

_DAY = 86_400


class ClockInput(Input):
    """The time that each seat has. A part that is left out keeps its usual value."""

    usual = DEFAULT_CLOCK

    move_seconds = Number(min_value=0.01, max_value=_DAY, required=False)
    bank_seconds = Number(min_value=0, max_value=_DAY, required=False)

    def validate(self, attrs: dict[str, float]) -> Clock:
        return replace(self.usual, **attrs)


class NewMatch(Input):
    """A match to create."""

    game = Choice(list(GAMES))
    seats = serializers.ListField(
        child=serializers.CharField(max_length=100),
        max_length=20,
        help_text='Each is "me", "open", "house:NAME" or a player\'s name.',
    )
    options = serializers.DictField(required=False, allow_null=True, help_text="GET /games lists them.")
    clock = ClockInput(required=False, allow_null=True, help_text="Null for no clock.")
    rated = serializers.BooleanField(required=False)
    seed = serializers.RegexField(
        r"^[0-9a-fA-F]{64}$", required=False, allow_null=True, error_messages={"invalid": "Give 64 hex digits."}
    )
    house_delay = Number(
        min_value=0, max_value=30, required=False, allow_null=True, help_text="Seconds before each house move."
    )
    invite_only = serializers.BooleanField(required=False, help_text="Open seats need the match's `invite_token`.")
    private = serializers.BooleanField(
        required=False,
        help_text="Unrated, unlisted, and seen only by its players and by holders of its `invite_token`.",
    )
    metadata = serializers.DictField(
        required=False, allow_null=True, help_text="Any small object of your own, shown to you alone."
    )

    def validate_seed(self, seed: str | None) -> str | None:
        return seed and seed.lower()

    def validate_metadata(self, metadata: object) -> object:
        if len(orjson.dumps(metadata)) > limits.METADATA_BYTES:
            raise serializers.ValidationError(f"It may take {limits.METADATA_BYTES} bytes at most, as JSON.")
        return metadata


class ForGuest(Input):
    """Whom the request is for, if not for you."""

    player = serializers.CharField(max_length=100, required=False, help_text="A guest of yours, to act or see for.")


class WithToken(ForGuest):
    """Whom the request is for, and what admits it to a match that is private or by invitation."""

    token = serializers.CharField(
        max_length=100, required=False, allow_null=True, allow_blank=True, help_text="The match's `invite_token`."
    )


class Join(WithToken):
    """Who takes a seat."""


class Fill(Input):
    """A house bot for an open seat."""

    bot = serializers.CharField(max_length=100, help_text="Such as `house:eager`.")
    seat = Count(
        required=False, help_text="By default the first that is open. Giving it makes the call safe to repeat."
    )


class MatchFilter(PageQuery):
    player = serializers.CharField(max_length=100, required=False, help_text="A name, or `me`.")
    game = Choice(list(GAMES), required=False)
    status = Choice(Match.Status.values, required=False)
    tournament = serializers.CharField(max_length=40, required=False)


class _Wait(Number):
    def __init__(self) -> None:
        super().__init__(min_value=0, default=0, help_text=f"Seconds. More than {limits.WAIT_SECONDS} counts as that.")

    def to_internal_value(self, data: Any) -> float:
        return min(super().to_internal_value(data), limits.WAIT_SECONDS)


class InWords(Input):
    text = serializers.BooleanField(default=False, help_text="Add the `text` fields, which tell the match in words.")

    @classmethod
    def wanted(cls, request: Request) -> bool:
        """For a POST, whose other query parameters are ignored."""
        typed = request.META.get("QUERY_STRING") and request.query_params.get("text")
        return bool(typed and cls.read({"text": typed})["text"])


class Poll(WithToken, InWords):
    after = Count(required=False, help_text="Wait until the match's `seq` is above this.")
    wait = _Wait()


class StreamQuery(WithToken, InWords):
    after = Count(default=0, help_text="Send the entries after this seq. `Last-Event-ID` overrides it.")


class LogQuery(WithToken, InWords):
    after = Count(default=0)
    limit = Count(min_value=1, max_value=limits.LOG_PAGE, default=limits.LOG_PAGE)


@extend_schema_field(BatchMove(many=True))
class _Moves(serializers.Field[Any, Any, Any, Any]):
    def to_internal_value(self, data: Any) -> Any:
        return read_moves(data)


@extend_schema_field({"type": "object", "additionalProperties": {"type": "integer", "minimum": 0}})
class _Seen(serializers.Field[Any, Any, Any, Any]):
    def to_internal_value(self, data: Any) -> Any:
        return read_seen(data)


class Play(Input):
    """Moves to make, and how long to wait for turns."""

    moves = _Moves(required=False, allow_null=True)
    seen = _Seen(required=False, allow_null=True, help_text="The last `seq` that you know of each match.")
    wait = _Wait()
    limit = Count(min_value=1, max_value=limits.BATCH_TURNS, default=100, help_text="The most turns to answer with.")

    def get_fields(self) -> dict[str, Any]:
        whose = Choice(["me", "guests"], required=False, help_text="`guests` is for all the seats of your guests.")
        return {**super().get_fields(), "as": whose}
