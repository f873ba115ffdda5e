"""The Cardhall library: the games, the house bots and the kit for bot authors. It needs no server."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .bots.turn import Turn

__all__ = ["Turn"]


def __getattr__(name: str) -> "type[Turn]":
    # Imported on demand, so that one part of the library can be used without loading the rest.
    if name == "Turn":
        from .bots.turn import Turn

        return Turn
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
