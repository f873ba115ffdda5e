"""The interface of a running bot."""

from abc import ABC, abstractmethod
from typing import Any

from ..messages import Answer
from ..turn import Turn


class LoadError(Exception):
    """The bot can't be started. The message says why, for its author."""


class BotStopped(Exception):
    """The bot gave no answer, and its memory is lost. It is started again for its next turn."""

    def __init__(self, reason: str, note: str | None = None) -> None:
        super().__init__(reason)
        self.note = note


class BotCrashed(BotStopped):
    """Its process died."""


class BotHung(BotStopped):
    """It ran past its time limit, and was killed."""


class OutOfFuel(BotStopped):
    """It used up its fuel in the sandbox, which counts as a timeout."""


class Runner(ABC):
    """One bot, wherever its code runs. It may be asked about several matches."""

    def start(self) -> None:  # noqa: B027
        """Load the bot now, and not at its first turn. Raises LoadError."""

    @abstractmethod
    def ask(self, turn: Turn) -> Answer:
        """An exception in the bot's code is the answer's `error`. Raises BotStopped or LoadError."""

    def seat_fields(self, match: str, seat: int) -> dict[str, Any]:
        """What a saved match records of how this seat was run. Call it before `forget`."""
        return {}

    def forget(self, match: str, seat: int) -> None:  # noqa: B027
        """Free what is kept for a seat whose match is over."""

    def close(self) -> None:  # noqa: B027
        """Stop the bot for good. Another thread may call this while the bot thinks."""
