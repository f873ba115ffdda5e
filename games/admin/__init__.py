"""The admin of matches. Staff see a running match as spectators do, without its seed or hands."""

from . import bots, logs, matches  # noqa: F401 (registers their models)
