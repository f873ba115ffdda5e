"""Limits on each wait for the database. Web processes and workers set them; a management command has none."""

from typing import NamedTuple

import psycopg
from django.conf import settings


class Timeouts(NamedTuple):
    """In seconds."""

    row_lock: int
    statement: int
    idle_in_transaction: int
    """After this PostgreSQL ends the session, so a process that hangs gives up its locks."""
    sqlite_lock: int

    @property
    def reply(self) -> int:
        """PostgreSQL cancels a slow statement itself, so one that takes longer than this is hung or out of reach."""
        return self.statement + 2


WEB = Timeouts(row_lock=2, statement=20, idle_in_transaction=5, sqlite_lock=5)
WORKER = Timeouts(row_lock=5, statement=60, idle_in_transaction=15, sqlite_lock=15)

current: Timeouts | None = None

# No code (the connection failed), a lock timeout, and the three ways in which a server shuts down or starts.
_STALL_SQLSTATES = (None, "55P03", "57P01", "57P02", "57P03")


def use(timeouts: Timeouts) -> None:
    """Applies to the connections that this process opens from now on."""
    global current
    current = timeouts
    database = settings.DATABASES["default"]
    if "sqlite" in database["ENGINE"]:
        database["OPTIONS"]["timeout"] = database["URL_OPTIONS"].get("timeout", timeouts.sqlite_lock)


def is_stall(error: BaseException) -> bool:
    """Whether Django's error means a held lock or a missing database, rather than a fault in the statement."""
    cause = error.__cause__
    if isinstance(cause, psycopg.OperationalError):
        return cause.sqlstate in _STALL_SQLSTATES
    return getattr(cause, "sqlite_errorname", "").startswith("SQLITE_BUSY")
