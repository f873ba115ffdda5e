"""Who moves for a seat. Each kind of player has a driver, and `SeatState.driver` names it."""

from abc import ABC, abstractmethod
from functools import cache

from django.conf import settings
from django.utils.module_loading import import_string

from games.models import DriverName, Match

from .session import MatchSession, Task


class Driver:
    """The defaults suit a client that sends its moves unasked."""

    def deadline_passed(self, session: MatchSession, seat: int) -> None:
        """The seat is about to time out. A driver that was itself the cause stops the seat's clock here."""

    def move_at_once(self, session: MatchSession, seat: int) -> bool:
        """Move or pass while the match is locked, if that takes no time. False if it did neither."""
        return False

    def send_news(self, session: MatchSession, seat: int) -> int | None:
        """On each save: add to `session.tasks` whatever tells the player. Gives the time to check that it ran."""
        return None

    def request_move(self, session: MatchSession, seat: int) -> int | None:
        """The same, for the one seat of the server's that is next to be asked."""
        return None


class ServerDriver(Driver, ABC):
    """A bot that the server's workers play. It has no wall clock."""

    @abstractmethod
    def task(self, match: Match) -> Task:
        """The task that plays on from the match's present position. It must be safe to run twice.

        `match.task_queued_at` is 0, unless this replaces a task that was lost.
        """

    def request_move(self, session: MatchSession, seat: int) -> int:
        match = session.match
        lost_after_ms = 10_000 if match.unattended else 3000  # a task that has not started by then is queued again
        if match.task_queued_at + lost_after_ms <= session.now:
            session.tasks.append(self.task(match))
            match.task_queued_at = session.now
        return match.task_queued_at + lost_after_ms


@cache
def driver_for(name: DriverName | None) -> Driver:
    """A person, a bot that dials out and an open seat have the plain `Driver`."""
    driver: type[Driver] = import_string(settings.SEAT_DRIVERS[name]) if name in settings.SEAT_DRIVERS else Driver
    return driver()
