from .bots import Incident, Webhook
from .clock import Clock
from .log import LogPack, LogRow, NoteBatch
from .match import LIVE, Match, Rematch
from .review import Review
from .seat import Seat
from .seat_state import DriverName, SeatState

__all__ = [
    "LIVE",
    "Clock",
    "DriverName",
    "Incident",
    "LogPack",
    "LogRow",
    "Match",
    "NoteBatch",
    "Rematch",
    "Review",
    "Seat",
    "SeatState",
    "Webhook",
]
