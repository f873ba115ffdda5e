"""Queries about tournaments and schedules. A `viewer` of None is a stranger."""

from .access import (
    can_see,
    is_sealed_from,
    knows_code,
    manages,
    organises,
    schedule,
    seed_shown_to,
    tournament,
    visible_schedules,
    visible_tournaments,
)
from .duels import Duel, duel
from .lists import entrant_names, entries, newest_tournaments, next_schedules, own_competitions, walkovers
from .rated import no_table_is_rated, share_an_owner, unrated_matches
from .season import SeasonStanding, season
from .standings import Standing, bracket, standings
from .waiting import waiting_for

__all__ = [
    "Duel",
    "SeasonStanding",
    "Standing",
    "bracket",
    "can_see",
    "duel",
    "entrant_names",
    "entries",
    "is_sealed_from",
    "knows_code",
    "manages",
    "newest_tournaments",
    "next_schedules",
    "no_table_is_rated",
    "organises",
    "own_competitions",
    "schedule",
    "season",
    "seed_shown_to",
    "share_an_owner",
    "standings",
    "tournament",
    "unrated_matches",
    "visible_schedules",
    "visible_tournaments",
    "waiting_for",
    "walkovers",
]
