"""UNO Power Grab."""

from .game import FRONT, UnoPowerGrab

__all__ = ["FRONT", "UnoPowerGrab"]
