"""What changes about a seat from move to move: who plays it, and its clock."""

from dataclasses import dataclass
from typing import Any, Literal

import orjson

from cardhall.match_json import HostedSeat, Left
from common.fields import JSONText

from .clock import Clock

DriverName = Literal["person", "dial_out", "webhook", "house", "hosted"]
DRAFT = "draft"
"""The `version` of a hosted seat that plays code from the editor's Try button."""
_IN_SERVER = frozenset(["house", "hosted"])


@dataclass  # orjson writes one without slots twice as fast
class SeatState:
    """Stored in the match's own row, so that a move reads and writes one row. No default may ever change."""

    player_id: int | None = None
    name: str | None = None
    version: str = ""
    guest_of: int | None = None  # the app's account that may act for this guest
    display_name: str = ""
    seated: bool = False  # False while the seat is open, or its player is only invited
    driver: DriverName | None = None  # its player's; None while the seat is open
    challenged: bool = False  # a bot that someone other than its owner put here
    left: Left | None = None

    bank_ms: int | None = None  # None without a clock
    due: bool = False  # the game waits for this seat
    since: int | None = None  # the clock time at which its clock started; a webhook's waits for the call
    timeouts_in_a_row: int = 0
    downtime: int | None = None  # the server's total when the table was opened

    ready_at: int = 0  # a house bot makes no move before this wall time
    passed_seq: int = 0  # the position in which it let a chance to catch or call go by
    held_seq: int = 0  # the position in which a person last began to jump in

    hosted_version_id: int | None = None  # the upload that plays a hosted seat
    fuel: int | None = None  # its allowance for a turn, if a tournament set one
    hosted: HostedSeat | None = None  # filled in by the first worker that starts it
    asked_seq: int = 0  # the position in which a hosted bot was last asked
    mistakes: int = 0  # a hosted bot's
    cpu_ms: int = 0  # a hosted bot's

    note_length: int = 0  # of all its notes so far
    timeouts: int = 0
    replies: int = 0
    reply_ms: int = 0
    slowest_ms: int = 0

    def __post_init__(self) -> None:
        """Only what differs from the defaults is stored. PostgreSQL would compress a row over 2 KB at every move."""
        self.__dict__ = {name: value for name, value in vars(self).items() if value != getattr(SeatState, name)}

    @property
    def mover(self) -> DriverName | None:
        """The driver that moves for the seat now: the house takes over from a player who has left."""
        return "house" if self.left else self.driver

    @property
    def in_server(self) -> bool:
        """The server's own workers play this seat."""
        return self.left is not None or self.driver in _IN_SERVER

    @property
    def remote(self) -> bool:
        """Someone outside the server plays this seat."""
        return self.seated and not self.in_server

    @property
    def plays_draft(self) -> bool:
        return self.driver == "hosted" and self.version == DRAFT

    def deadline(self, clock: Clock | None, downtime: int) -> int | None:
        """In wall time."""
        if clock is None or self.since is None or self.bank_ms is None:
            return None
        return self.since + downtime + clock.move_ms + self.bank_ms

    def stop_clock(self, clock: Clock | None, clock_time: int, *, replied: bool) -> None:
        if self.since is not None:
            spent = max(0, clock_time - self.since)
            if clock and self.bank_ms is not None:
                self.bank_ms = max(0, self.bank_ms - max(0, spent - clock.move_ms))
            if replied:
                self.replies += 1
                self.reply_ms += spent
                self.slowest_ms = max(self.slowest_ms, spent)
        self.due, self.since = False, None


class SeatStatesField(JSONText):
    def to_python(self, value: Any) -> Any:
        return [_seat_state(fields) for fields in orjson.loads(value)] if isinstance(value, str) else value


def _seat_state(fields: dict[str, Any]) -> SeatState:
    """Several times quicker than the constructor. A field that is missing falls back on the class's default."""
    seat_state = SeatState.__new__(SeatState)
    seat_state.__dict__ = fields
    return seat_state
