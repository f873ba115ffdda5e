from .entry import Entry, KeptCode, Opponent
from .pairing import Pairing
from .schedule import Schedule, StandingEntry
from .student import Student
from .terms import Terms
from .tournament import Tournament

Competition = Tournament | Schedule
"""Whatever a bot can be entered in."""
AnyEntry = Entry | StandingEntry

__all__ = [
    "AnyEntry",
    "Competition",
    "Entry",
    "KeptCode",
    "Opponent",
    "Pairing",
    "Schedule",
    "StandingEntry",
    "Student",
    "Terms",
    "Tournament",
]
