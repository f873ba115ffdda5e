"""The interface of a running bot."""

from abc import ABC, abstractmethod

from ..messages import Answer
from ..turn import Turn


class LoadError(Exception):
    """The bot can't be started. The message says why, for its author."""


class BotStopped(Exception):
    """The bot gave no answer, and its memory is lost. It is started again for its next turn."""


class BotCrashed(BotStopped):
    """Its process died."""


class BotHung(BotStopped):
    """It ran past its time limit, and was killed."""


class Runner(ABC):
    """One bot, wherever its code runs. It may be asked about several matches."""

    def start(self) -> None:  # noqa: B027
        """Load the bot now, and not at its first turn. Raises LoadError."""

    @abstractmethod
    def ask(self, turn: Turn) -> Answer:
        """An exception in the bot's code is the answer's `error`. Raises BotStopped or LoadError."""

    def forget(self, match: str, seat: int) -> None:  # noqa: B027
        """Free what is kept for a seat whose match is over."""

    def close(self) -> None:  # noqa: B027
        """Stop the bot for good. Another thread may call this while the bot thinks."""
