"""What the routes of ratings take."""

from typing import Any

from rest_framework import serializers

from cardhall.rules import GAMES
from common.api.inputs import Choice, Count, Input
from common.api.paging import PageQuery
from ratings.selectors import HISTORY_POINTS


def player_name(**kwargs: Any) -> serializers.CharField:
    return serializers.CharField(max_length=100, **kwargs)


class GameFilter(PageQuery):
    game = Choice(list(GAMES), required=False)


class LadderQuery(PageQuery):
    game = Choice(list(GAMES), error_messages={"required": f"Name a game: {', '.join(GAMES)}."})
    order = Choice(["rating", "strength"], default="rating", help_text="By Elo, or by `strength.low` as on the site.")
    format = Choice(["json", "csv"], default="json", help_text="CSV has the whole ladder, in one page.")


class LedgerFilter(GameFilter):
    player = player_name(required=False)
    match = serializers.CharField(max_length=40, required=False)


class HistoryQuery(Input):
    game = Choice(list(GAMES))
    player = player_name()
    points = Count(min_value=2, max_value=900, default=HISTORY_POINTS, help_text="The most rows to answer with.")


class HeadToHeadFilter(GameFilter):
    player = player_name()
    opponent = player_name(required=False)
