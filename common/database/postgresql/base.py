"""Django's PostgreSQL backend, with a limit on every wait, and safe behind a pooler such as PgBouncer."""

from typing import Any

import psycopg
from django.db.backends.postgresql import base
from django.db.backends.utils import CursorWrapper

from common.database import outage

from .connection import Connection


class _Driver:
    """psycopg, with our connection class. Django has an option for that only in its pool."""

    connect = staticmethod(Connection.connect)

    def __getattr__(self, name: str) -> Any:
        return getattr(psycopg, name)


class DatabaseWrapper(base.DatabaseWrapper):
    Database = _Driver()

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        if outage.unreachable and not outage.probing.get():
            raise psycopg.OperationalError("PostgreSQL did not answer the last heartbeat.")
        return super().get_new_connection(conn_params)

    def set_autocommit(self, autocommit: bool, *args: Any, **kwargs: Any) -> None:
        super().set_autocommit(autocommit, *args, **kwargs)
        if not autocommit and self.connection.behind_pooler:
            try:
                with self.wrap_database_errors:
                    self.connection.set_timeouts("LOCAL")
            except BaseException:
                self.close()  # `atomic` has not been entered, so nothing else would end this transaction
                raise

    def chunked_cursor(self) -> CursorWrapper:
        """Behind a pooler, a server-side cursor is lost as soon as its transaction ends."""
        self.ensure_connection()
        return self.cursor() if self.connection.behind_pooler and not self.in_atomic_block else super().chunked_cursor()
