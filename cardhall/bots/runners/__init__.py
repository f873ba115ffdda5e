"""The ways to run a bot, behind one interface. What is exported here also runs inside the sandbox."""

from .base import LoadError, Runner
from .function import FunctionRunner

__all__ = ["FunctionRunner", "LoadError", "Runner"]
