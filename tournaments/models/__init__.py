from .ratings import HeadToHead, Ladder, LedgerRow, Rating, Strength
from .tournaments import Entry, Pairing, Schedule, StandingEntry, Tournament

__all__ = [
    "Entry",
    "HeadToHead",
    "Ladder",
    "LedgerRow",
    "Pairing",
    "Rating",
    "Schedule",
    "StandingEntry",
    "Strength",
    "Tournament",
]
