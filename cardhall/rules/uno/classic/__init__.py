"""Classic UNO."""

from .game import ClassicUno

__all__ = ["ClassicUno"]
