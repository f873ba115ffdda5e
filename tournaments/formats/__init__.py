"""The tournament formats, as pure functions. Entrants are known by their seeds, from 0 for the best rated.

A format hands out its matches in waves, and is asked for the next wave when all of the last are over.
"""

from . import duel, knockout, round_robin, swiss
from .format import Fixture, Format, Plan, Progress
from .records import Record

FORMATS: dict[str, Format] = {"round_robin": round_robin, "swiss": swiss, "knockout": knockout, "duel": duel}

__all__ = ["FORMATS", "Fixture", "Format", "Plan", "Progress", "Record"]
