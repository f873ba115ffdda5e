"""The ways to run a bot, behind one interface. What is exported here also runs inside the sandbox."""

from .base import BotCrashed, BotHung, BotStopped, LoadError, OutOfFuel, Runner
from .function import FunctionRunner, authors_traceback, call_choose

__all__ = [
    "BotCrashed",
    "BotHung",
    "BotStopped",
    "FunctionRunner",
    "LoadError",
    "OutOfFuel",
    "Runner",
    "authors_traceback",
    "call_choose",
]
