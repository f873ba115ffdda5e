"""The interface of a running bot."""

from abc import ABC, abstractmethod
from collections.abc import Container
from typing import Any

from ..answers import Answer
from ..fuel import FuelUse
from ..turn import Turn


class LoadError(Exception):
    """The bot can't be started. The message says why, for its author."""


class Runner(ABC):
    """One bot, wherever its code runs. It may be asked about several matches."""

    def start(self) -> None:  # noqa: B027
        """Load the bot now, and not at its first turn. Raises LoadError."""

    @abstractmethod
    def ask(self, turn: Turn) -> Answer:
        """What the bot said, which `asking.ask` then judges. Any fault of the bot's is the answer's `mistake`."""

    def record(self, match: str, seat: int, moved_at: Container[int]) -> tuple[dict[str, Any], FuelUse]:
        """What a saved match says of how this seat was run, and its fuel. `moved_at` has the seq before each move."""
        return {}, FuelUse()

    def forget(self, match: str, seat: int) -> None:  # noqa: B027
        """Free what is kept for a seat whose match is over."""

    def close(self) -> None:  # noqa: B027
        """Stop the bot for good. Another thread may call this while the bot thinks."""
