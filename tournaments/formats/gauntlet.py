"""Gauntlet: entrants never meet, so there is nothing to pair. `services/gauntlets.py` deals to each one by itself."""

from collections.abc import Sequence

from .format import PlannedMatch, Progress, Setup
from .records import Record


def most_matches(setup: Setup) -> int:
    return setup.entrants * setup.opponents * setup.matches_per_pairing


def next_stage(setup: Setup, progress: Progress) -> list[PlannedMatch]:
    return []


def tie_breaks(setup: Setup, records: Sequence[Record]) -> list[dict[str, float]]:
    return [{"points": record.points} for record in records]


def opponent_seed(place: int) -> int:
    """A pairing names entrants by their seeds, from 0 up, and a gauntlet's opponents by numbers from -1 down."""
    return -1 - place
