from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from common import limits
from common.api.inputs import Choice, Count, Input, OrNull, Text
from players.models import Key, Player


class Credentials(Input):
    name = serializers.CharField(max_length=100)
    password = serializers.CharField(max_length=limits.PASSWORD_LENGTH, trim_whitespace=False)


class BotChange(Input):
    version = Text(max_length=40, required=False, allow_blank=True, help_text="A label, recorded on each seat.")
    webhook_url = serializers.CharField(max_length=500, required=False, allow_null=True, allow_blank=True)
    max_matches = Count(
        min_value=1,
        max_value=limits.OPEN_MATCHES,
        required=False,
        help_text="Tournaments and strangers give it no more while this many keep it busy. 8 at first.",
    )
    hosted = serializers.BooleanField(required=False, help_text="False stops the server playing its uploaded code.")
    accepts = Choice(Player.Accepts.values, required=False, help_text="Who may seat it in a match.")
    ladder = serializers.BooleanField(
        required=False, help_text="Whether the ladder deals it rated matches. Until it is set, only while it is hosted."
    )


@extend_schema_field({"type": "string", "minLength": 2, "maxLength": 32})
class _NewName(serializers.CharField):
    """The service checks it, and its refusal gives the whole rule for names."""


class NewBot(BotChange):
    """A bot to register."""

    name = _NewName(max_length=100, help_text="2 to 32 letters, digits, hyphens or underscores.")


class NewKey(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField(help_text="The player that it belongs to.")
    key = serializers.CharField(help_text="Shown this once.")


class KeyInfo(serializers.ModelSerializer[Key]):
    class Meta:
        model = Key
        fields = read_only_fields = ("id", "hint", "created_at")


class Me(serializers.Serializer[Player]):
    name = serializers.CharField()
    kind = serializers.ChoiceField(Player.Kind.values)
    owner = serializers.CharField(allow_null=True)
    staff = serializers.BooleanField(source="is_staff")
    created_at = serializers.DateTimeField()


class Bot(serializers.Serializer[Player]):
    name = serializers.CharField()
    owner = serializers.CharField()
    version = serializers.CharField(allow_blank=True)
    max_matches = serializers.IntegerField()
    accepts = serializers.ChoiceField(Player.Accepts.values)
    hosted = serializers.BooleanField(source="plays_hosted", help_text="The server plays its uploaded code.")
    ladder = serializers.BooleanField(source="on_ladder")
    online = serializers.BooleanField()
    created_at = serializers.DateTimeField()
    retired_at = serializers.DateTimeField(allow_null=True)
    webhook_url = OrNull(read_only=True)


class BotWithSecrets(Bot):
    key = serializers.CharField(required=False, help_text="When it is new. Shown this once.")
    webhook_secret = serializers.CharField(required=False, help_text="When `webhook_url` was set by this call.")
