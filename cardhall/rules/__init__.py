"""The games. Nothing here needs Django, a clock or a network."""

from .errors import BadSetup, IllegalAction, MatchOver, RulesError
from .events import OPEN, Event, Viewer, tell
from .game import Game, Result, Tracker, View
from .narrator import rules_text
from .options import Options
from .registry import GAMES, get_game, new_game

__all__ = [
    "GAMES",
    "OPEN",
    "BadSetup",
    "Event",
    "Game",
    "IllegalAction",
    "MatchOver",
    "Options",
    "Result",
    "RulesError",
    "Tracker",
    "View",
    "Viewer",
    "get_game",
    "new_game",
    "rules_text",
    "tell",
]
