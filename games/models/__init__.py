from .clock import Clock
from .incident import Incident
from .log import LogPack, LogRow
from .match import LIVE, Match
from .notes import NoteBatch
from .rematch import Rematch
from .review import Review
from .seat import Seat
from .seat_state import DriverName, SeatState
from .webhook import Webhook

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
