"""The tests that every game must pass, for pytest to run on a game of yours:

class TestHighCard(Conformance):
    game = HighCard
"""

from .base import Match, Move, made_up, recorded
from .recall import RecallChecks
from .rules import RulesChecks
from .secrecy import Secrets

__all__ = ["Conformance", "Match", "Move", "Secrets", "made_up", "recorded"]


class Conformance(RulesChecks, RecallChecks):
    """Subclass it under a name that starts with `Test`, and set `game`."""
