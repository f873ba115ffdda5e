from .ladders import LadderRow, VersionStrength, ladder, player_ratings, ratings, rows_of, version_strengths
from .placement import entrants, field_of, match_seconds, placement_states, slow_house_bots, unplaced
from .records import head_to_head, history, two_seat_records

__all__ = [
    "LadderRow",
    "VersionStrength",
    "entrants",
    "field_of",
    "head_to_head",
    "history",
    "ladder",
    "match_seconds",
    "placement_states",
    "player_ratings",
    "ratings",
    "rows_of",
    "slow_house_bots",
    "two_seat_records",
    "unplaced",
    "version_strengths",
]
