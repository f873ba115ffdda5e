"""Flip: a race with two ordinary packs and no turns."""

from .game import Flip

__all__ = ["Flip"]
