"""Gauntlet: entrants never meet, so there is nothing to pair. `services/gauntlets.py` deals to each one by itself."""

from .format import Format


class GauntletFormat(Format):
    def most_matches(self) -> int:
        return self.entrants * self.opponents * self.matches_per_pairing


def opponent_seed(place: int) -> int:
    """A pairing names entrants by their seeds, from 0 up, and a gauntlet's opponents by numbers from -1 down."""
    return -1 - place
