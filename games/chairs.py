"""Only for migration 0001, which is released and names its field by this path."""

from .models.seat_state import SeatStatesField as ChairsField

__all__ = ["ChairsField"]
