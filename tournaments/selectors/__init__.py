"""Questions about tournaments and schedules."""

from .events import field, manages, names, schedule, tournament
from .standings import Duel, Standing, bracket, duel, standings

__all__ = ["Duel", "Standing", "bracket", "duel", "field", "manages", "names", "schedule", "standings", "tournament"]
