from .ladders import LadderRow, VersionStrength, ladder, player_ratings, ratings, rows_of, version_strengths
from .placement import entrants, match_seconds, placement_states, slow_house_bots, unplaced
from .records import head_to_head, history

__all__ = [
    "LadderRow",
    "VersionStrength",
    "entrants",
    "head_to_head",
    "history",
    "ladder",
    "match_seconds",
    "placement_states",
    "player_ratings",
    "ratings",
    "rows_of",
    "slow_house_bots",
    "unplaced",
    "version_strengths",
]
