from typing import Any

from rest_framework import serializers

from common.api.inputs import Input, OrNull, Text
from hosting import limits, models


class _Labelled(Input):
    label = Text(max_length=limits.LABEL_LENGTH, default="", allow_blank=True, allow_null=True)  # type: ignore[assignment]


class _Content(serializers.CharField):
    def run_validation(self, data: Any = None) -> Any:
        return data if isinstance(data, str) else self.fail("invalid")


class NewVersion(_Labelled):
    """A Python bot's files."""

    files = serializers.DictField(child=_Content(), help_text="The text of each file, by its path. One is `bot.py`.")


class NewVersionFile(_Labelled):
    """A bot in one file."""

    file = serializers.FileField(allow_empty_file=True, help_text="A `.py`, `.zip` or `.wasm`.")


class Fuel(serializers.Serializer[Any]):
    """The fuel that one turn used."""

    mean = serializers.IntegerField()
    most = serializers.IntegerField()
    allowance = serializers.IntegerField(help_text="What each turn may use without drawing on the bank.")


class PlaysLike(serializers.Serializer[Any]):
    """A known bot whose answers a version gives."""

    bot = serializers.CharField(help_text="A house bot, or `starter`.")
    share = serializers.FloatField(help_text="Of the positions asked, those that both answered alike, from 0 to 1.")


class Version(serializers.Serializer[models.Version]):
    """One upload of a hosted bot."""

    number = serializers.IntegerField(help_text="From 1.")
    label = serializers.CharField(allow_blank=True)  # type: ignore[assignment]
    name = serializers.CharField(help_text="What a seat's `version` says when this one plays.")
    sha256 = serializers.CharField(help_text="Of what `/code` gives.")
    code_hash = serializers.CharField(help_text="Of its files, however they were packed. Exports record this one.")
    filename = serializers.CharField()
    size = serializers.IntegerField(help_text="In bytes. 0 once its code is deleted.")
    status = serializers.ChoiceField(models.Version.Status.values)
    games = serializers.ListField(child=serializers.CharField(), help_text="Those that it got through in the check.")
    plays_like = serializers.DictField(child=PlaysLike(), help_text="By game. It is empty for a bot of its own.")
    problem = OrNull(read_only=True, help_text="What went wrong in the other games.")
    fuel = Fuel(allow_null=True, help_text="In the games of the check that it got through.")
    in_use = serializers.BooleanField(read_only=True, help_text="Whether the bot plays this version now.")
    created_at = serializers.DateTimeField()
