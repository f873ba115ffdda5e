"""Limits on each wait for the database. Web processes and workers set them; a management command has none."""

from typing import Any, NamedTuple

import psycopg
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.dispatch import receiver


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


def is_stall(error: BaseException) -> bool:
    """Whether Django's error means a held lock or a missing database, rather than a fault in the statement."""
    cause = error.__cause__
    if isinstance(cause, psycopg.OperationalError):
        return cause.sqlstate in _STALL_SQLSTATES
    return getattr(cause, "sqlite_errorname", "").startswith("SQLITE_BUSY")


@receiver(connection_created)
def _limit_sqlite(connection: BaseDatabaseWrapper, **_: Any) -> None:
    if current and connection.vendor == "sqlite" and "timeout" not in connection.settings_dict["URL_OPTIONS"]:
        connection.connection.execute(f"PRAGMA busy_timeout = {current.sqlite_lock * 1000}")
