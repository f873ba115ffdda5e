"""UNO Flip."""

from .game import DARK, LIGHT, UnoFlip

__all__ = ["DARK", "LIGHT", "UnoFlip"]
