"""The admin of matches. Staff are spectators: they see a running match's secrets no more than anyone else does."""

from . import bots, logs, matches  # noqa: F401 (registers their models)
