from .entry import Entry
from .pairing import Pairing
from .schedule import Schedule, StandingEntry
from .terms import Terms
from .tournament import Tournament

Competition = Tournament | Schedule
"""Whatever a bot can be entered in."""

__all__ = ["Competition", "Entry", "Pairing", "Schedule", "StandingEntry", "Terms", "Tournament"]
