from .ladder_play import LadderBudget, LadderMatch
from .ratings import HeadToHead, Ladder, LedgerRow, Rating, Strength

__all__ = ["HeadToHead", "Ladder", "LadderBudget", "LadderMatch", "LedgerRow", "Rating", "Strength"]
