"""Which request or task the current log lines belong to."""

from collections.abc import Callable, Mapping
from contextvars import ContextVar
from typing import Any

Describe = Callable[[], Mapping[str, Any]]

about: ContextVar[Describe] = ContextVar("about", default=dict)
"""Gives the fields to add to a log line. It is called only if a line is logged."""
