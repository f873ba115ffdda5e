"""A circuit breaker. While a web process can't write its heartbeat, its requests get a 503 without waiting.

Otherwise each would wait out its own timeout on one of a few threads, and those behind it would queue for minutes.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import psycopg
from django.db import Error as DatabaseError

unwritable = False
"""The last heartbeat failed: the database is locked, full, read-only or out of reach."""
unreachable = False
"""The last heartbeat got no answer from PostgreSQL, so reads would fail too."""

probing: ContextVar[bool] = ContextVar("probing", default=False)


@contextmanager
def probe() -> Iterator[None]:
    """Run a write that tries the database even during an outage, and whose outcome opens or closes the breaker."""
    global unwritable, unreachable
    token = probing.set(True)
    try:
        yield
    except DatabaseError as error:
        cause = error.__cause__
        unwritable, unreachable = True, isinstance(cause, psycopg.OperationalError) and cause.sqlstate is None
        raise
    else:
        unwritable = unreachable = False
    finally:
        probing.reset(token)
