"""A player's profile, which draws on players, matches and ratings as the player's page does."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from common.api.inputs import OrNull
from games import selectors as matches
from games.api.replies import Shape
from players.api.base import PublicViewSet
from players.models import Player
from ratings import selectors as ratings
from ratings.api.replies import PlayerRecord, Rating, VersionStrength


class Conduct(Shape):
    matches = s.IntegerField(help_text="How many of its latest matches these figures cover.")
    timeouts = s.IntegerField()
    forfeits = s.IntegerField()
    replies = s.IntegerField()
    mean_reply_ms = s.IntegerField(allow_null=True)
    slowest_reply_ms = s.IntegerField(allow_null=True)


class Profile(Shape):
    name = s.CharField(source="player.name")
    kind = s.ChoiceField(Player.Kind.values, source="player.kind")
    owner = OrNull(source="player.owner")
    version = OrNull(source="player.version")
    active = s.BooleanField(source="player.is_active", help_text="False if it is retired, deleted or suspended.")
    created_at = s.DateTimeField(source="player.created_at")
    retired_at = s.DateTimeField(source="player.retired_at", allow_null=True)
    bots = s.ListField(child=s.CharField(), help_text="A person's bots, less those that are retired.")
    ratings = Rating(many=True)
    versions = VersionStrength(many=True, help_text="Each version of a bot, in each game that it has played rated.")
    record = PlayerRecord(help_text="In rated matches of every game.")
    online = s.BooleanField(allow_null=True, help_text="Null for a person.")
    accepts = s.ChoiceField(Player.Accepts.values, allow_null=True, help_text="Null for a person.")
    conduct = Conduct(allow_null=True, help_text="A remote bot's timeouts and reply times.")


class Players(PublicViewSet):
    lookup_field = "name"

    @extend_schema(operation_id="get_player", responses=Profile)
    def retrieve(self, request: Request, name: str) -> Response:
        """A player's profile, ratings and record; and for a bot, whether it is online and how it keeps time."""
        player = self.player(name)
        rows, person = ratings.player_ratings(player), player.kind == Player.Kind.PERSON
        totals = ("matches", "wins", "draws", "losses")
        profile = {
            "player": player,
            "bots": player.bots.filter(retired_at=None).order_by("id") if person else [],
            "ratings": rows,
            "versions": ratings.version_strengths(player),
            "record": {total: sum(getattr(row.rating, total) for row in rows) for total in totals},
            "online": None if person else player.online,
            "accepts": None if person else player.accepts,
            "conduct": matches.conduct(player, self.viewer) if player.is_bot else None,
        }
        return self.show(Profile, profile)
