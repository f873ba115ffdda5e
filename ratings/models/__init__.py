from .ratings import HeadToHead, Ladder, LedgerRow, Rating, Strength

__all__ = ["HeadToHead", "Ladder", "LedgerRow", "Rating", "Strength"]
