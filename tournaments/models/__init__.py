from .tournaments import Entry, Pairing, Schedule, StandingEntry, Tournament

__all__ = ["Entry", "Pairing", "Schedule", "StandingEntry", "Tournament"]
