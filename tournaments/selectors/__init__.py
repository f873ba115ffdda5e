"""Questions about tournaments, schedules and ratings."""

from .events import field, manages, names, schedule, tournament
from .ratings import Rung, head_to_head, history, ladder, player_ratings, rungs
from .standings import Duel, Standing, bracket, duel, standings

__all__ = [
    "Duel",
    "Rung",
    "Standing",
    "bracket",
    "duel",
    "field",
    "head_to_head",
    "history",
    "ladder",
    "manages",
    "names",
    "player_ratings",
    "rungs",
    "schedule",
    "standings",
    "tournament",
]
