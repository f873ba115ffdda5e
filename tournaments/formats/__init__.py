"""The tournament formats, which are pure. Entrants are known by their seeds, from 0 for the best rated.

A stage is the matches that can be paired without waiting for a result, such as one round of a Swiss. A format is
asked for the next stage when every match of the last one is over.
"""

from . import duel, gauntlet, knockout, round_robin, swiss
from .format import Format, PlannedMatch
from .records import Record

FORMATS: dict[str, type[Format]] = {
    "round_robin": round_robin.RoundRobinFormat,
    "swiss": swiss.SwissFormat,
    "knockout": knockout.KnockoutFormat,
    "duel": duel.DuelFormat,
    "gauntlet": gauntlet.GauntletFormat,
}

__all__ = ["FORMATS", "Format", "PlannedMatch", "Record"]
