"""Bots: what one is given on its turn, and the house bots that every game comes with."""

from .house import HouseBot, house_bots
from .search import MEMORY
from .turn import Choose, Turn

__all__ = ["MEMORY", "Choose", "HouseBot", "Turn", "house_bots"]
