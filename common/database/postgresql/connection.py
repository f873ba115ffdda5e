"""A psycopg connection that gives up on a server that does not answer."""

import time
from typing import Any, Self, TypeVar

import psycopg
from psycopg.abc import PQGen
from psycopg.errors import IdleInTransactionSessionTimeout

from common.database import outage, timeouts

T = TypeVar("T")

_PROBE_SECONDS = 3
_OUTAGE_SECONDS = 0.5


class Connection(psycopg.Connection[Any]):
    behind_pooler = False
    """Each transaction may then run in another session, so nothing may be prepared or set for the session."""

    @classmethod
    def connect(cls, *args: Any, autocommit: bool = False, **kwargs: Any) -> Self:
        self = super().connect(*args, autocommit=True, **kwargs)
        # A pooler makes up the process id that it gives a client at log-in.
        self.behind_pooler = self.execute("SELECT pg_backend_pid()").fetchone() != (self.info.backend_pid,)
        if self.behind_pooler:
            self.prepare_threshold = None
        else:
            self.set_timeouts("SESSION")
        self.autocommit = autocommit
        return self

    def set_timeouts(self, scope: str) -> None:
        if limit := timeouts.current:
            seconds = {
                "lock_timeout": limit.row_lock,
                "statement_timeout": limit.statement,
                "idle_in_transaction_session_timeout": limit.idle_in_transaction,
                "tcp_user_timeout": limit.idle_in_transaction,  # for a client that hangs in the middle of a result
            }
            self.execute("; ".join(f"SET {scope} {name} = '{value}s'" for name, value in seconds.items()).encode())

    def wait(self, gen: PQGen[T], *args: Any, **kwargs: Any) -> T:
        """All of psycopg's I/O goes through here. libpq has no timeout for a server that is connected but silent."""
        try:
            return super().wait(self._limited(gen), *args, **kwargs)
        except IdleInTransactionSessionTimeout as error:  # psycopg files it under internal errors, which give a 500
            raise psycopg.OperationalError(str(error)) from error

    def _limited(self, gen: PQGen[T]) -> PQGen[T]:
        began = time.monotonic()
        try:
            state = next(gen)
            while True:
                ready = yield state  # ten times a second, if nothing arrives
                if not ready and (patience := _patience()) and time.monotonic() - began > patience:
                    self.pgconn.finish()
                    raise psycopg.OperationalError(f"PostgreSQL did not answer within {patience} seconds.")
                state = gen.send(ready)
        except StopIteration as done:
            return done.value  # type: ignore[no-any-return]


def _patience() -> float | None:
    if outage.probing.get():
        return _PROBE_SECONDS
    if outage.unreachable:
        return _OUTAGE_SECONDS
    return timeouts.current.reply if timeouts.current else None
