"""The answers of the rating routes."""

from rest_framework import serializers as s

from common.api.inputs import OrNull
from games.api.replies import Shape
from hosting.api.serializers import PlaysLike
from players.models import Player


class Estimate(Shape):
    """A value in Elo, with its 95% interval."""

    value = s.FloatField()
    low = s.FloatField()
    high = s.FloatField()


class Rating(Shape):
    rank = s.IntegerField(
        source="rating_rank",
        allow_null=True,
        help_text="By Elo rating. Null for a player that is retired or suspended.",
    )
    player = s.CharField(source="rating.player")
    game = s.CharField(source="rating.game")
    rating = s.FloatField(source="rating.rating", help_text="Elo, unrounded.")
    matches = s.IntegerField(source="rating.matches")
    provisional = s.BooleanField(source="rating.provisional")
    wins = s.IntegerField(source="rating.wins")
    draws = s.IntegerField(source="rating.draws")
    losses = s.IntegerField(source="rating.losses")
    kind = s.ChoiceField(Player.Kind.values, source="rating.player.kind")
    version = OrNull(source="rating.player.version")
    owner = OrNull(source="rating.player.owner", help_text="A bot's.")
    strength = Estimate(
        allow_null=True, help_text="Of its present version, from two-seat matches. `house:eager` is 1500."
    )
    strength_rank = s.IntegerField(
        allow_null=True, help_text="By `strength.low`. This is the rank that the site shows."
    )
    placed = s.BooleanField(help_text="Its present version is measured well enough for the ladder to stop.")
    plays_like = PlaysLike(allow_null=True)


class VersionStrength(Shape):
    game = s.CharField()
    version = OrNull()
    matches = s.IntegerField(help_text="Its rated matches of this game.")
    strength = Estimate(allow_null=True, help_text="Null until a fit has followed its first match.")


class LedgerRow(Shape):
    match = s.CharField(source="match_id")
    player = s.CharField()
    before = s.FloatField()
    after = s.FloatField()
    k = s.IntegerField()
    game = s.CharField()
    version = OrNull()
    rank = s.IntegerField(help_text="In the match.")
    number = s.IntegerField(help_text="Which of the player's rated matches of this game it was, from 1.")
    at = s.DateTimeField(help_text="When the match ended.")


class RatingPoint(Shape):
    number = s.IntegerField(help_text="How many rated matches the player had played.")
    rating = s.FloatField(source="after")
    at = s.DateTimeField()
    version = OrNull()
    match = s.CharField(source="match_id")


class PlayerRecord(Shape):
    matches = s.IntegerField()
    wins = s.IntegerField()
    draws = s.IntegerField()
    losses = s.IntegerField()


class HeadToHead(PlayerRecord):
    game = s.CharField()
    opponent = s.CharField()
    version = OrNull()
    opponent_version = OrNull()
