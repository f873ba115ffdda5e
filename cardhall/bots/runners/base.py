"""The interface of a running bot."""

from abc import ABC, abstractmethod

from ..messages import Answer
from ..turn import Turn


class Runner(ABC):
    """One bot, wherever its code runs. It may be asked about several matches, but one turn at a time."""

    @abstractmethod
    def ask(self, turn: Turn) -> Answer:
        """Never raises for the bot's own fault: that is the answer's `error`."""

    def forget(self, match: str, seat: int) -> None:  # noqa: B027
        """Free what is kept for a seat whose match is over."""

    def close(self) -> None:  # noqa: B027
        """Stop the bot."""
