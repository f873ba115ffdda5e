"""Queries about tournaments and schedules. A `viewer` of None is a stranger."""

from .access import (
    can_see,
    knows_code,
    manages,
    organises,
    schedule,
    tournament,
    visible_schedules,
    visible_tournaments,
)
from .lists import entrant_names, entries, newest_tournaments, next_schedules, own_competitions, walkovers
from .rated import no_table_is_rated, share_an_owner, unrated_matches
from .season import SeasonStanding, season
from .standings import Duel, Standing, bracket, duel, standings

__all__ = [
    "Duel",
    "SeasonStanding",
    "Standing",
    "bracket",
    "can_see",
    "duel",
    "entrant_names",
    "entries",
    "knows_code",
    "manages",
    "newest_tournaments",
    "next_schedules",
    "no_table_is_rated",
    "organises",
    "own_competitions",
    "schedule",
    "season",
    "share_an_owner",
    "standings",
    "tournament",
    "unrated_matches",
    "visible_schedules",
    "visible_tournaments",
    "walkovers",
]
