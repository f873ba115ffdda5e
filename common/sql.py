"""Plain SQL for the few statements on a move's path, where building a query costs the ORM more than running it.

With the ORM in its place, a move takes 2.5 to 2.9 times the CPU time.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from operator import attrgetter
from typing import Any, Generic, TypeVar

import orjson
import psycopg
from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.utils import CursorDebugWrapper, CursorWrapper
from django.db.models.base import ModelState

from .fields import JSONText

M = TypeVar("M", bound=models.Model)
# PostgreSQL would take longer to parse a match's JSON than to save it, so it only splits such a column into lines.
_JSON_LINES = r"string_to_table(%s, E'\n', 'null')"


def as_json(value: object) -> str:
    """A list travels as one JSON parameter, so that its statement is the same, and prepared once, at any size."""
    return orjson.dumps(value).decode()


def among(column: str, sql_type: str = "text") -> str:
    """The condition that a column is in a JSON list."""
    if connections[DEFAULT_DB_ALIAS].vendor == "postgresql":
        return f"{column} = ANY(ARRAY(SELECT json_array_elements_text(%s::json)::{sql_type}))"
    return f"{column} IN (SELECT value FROM json_each(%s))"


def for_update(*, wait: bool) -> str:
    """Without `wait`, rows that another transaction has locked are left out. SQLite locks the whole database."""
    if connections[DEFAULT_DB_ALIAS].vendor != "postgresql":
        return ""
    return "FOR NO KEY UPDATE" if wait else "FOR NO KEY UPDATE SKIP LOCKED"


def rows(sql: str, params: Sequence[Any]) -> list[tuple[Any, ...]]:
    with _cursor(connections[DEFAULT_DB_ALIAS]) as cursor:
        cursor.execute(sql, params)
        return list(cursor.fetchall())


def _cursor(db: BaseDatabaseWrapper) -> CursorWrapper:
    """The ORM's cursor has PostgreSQL plan every statement afresh. This one prepares them, and reads binary rows."""
    if db.vendor != "postgresql":
        return db.cursor()
    db.close_if_health_check_failed()
    db.ensure_connection()
    with db.wrap_database_errors:
        cursor = psycopg.Cursor(db.connection)
    cursor.format = psycopg.pq.Format.BINARY
    return (_LoggedCursor if db.queries_logged else CursorWrapper)(cursor, db)


class _LoggedCursor(CursorDebugWrapper):
    """Django's query log asks psycopg what it sent, and psycopg keeps no text of a statement that it has prepared."""

    def execute(self, sql: Any, params: Any = None) -> Any:
        with self.debug_sql(sql, params):
            return CursorWrapper.execute(self, sql, params)


class Rows(Generic[M]):
    """Reads and writes one model's table."""

    def __init__(self, model: type[M]) -> None:
        self.model, self.table = model, model._meta.db_table
        self._fields = {field.attname: field for field in model._meta.concrete_fields}
        self._select = "SELECT " + ", ".join(f'{self.table}."{name}"' for name in self._fields)
        self._converters: list[tuple[str, Callable[..., Any], Any]] | None = None

    def select(self, rest: str, params: Sequence[Any], *, also: Sequence[str] = ()) -> list[M]:
        """`rest` is what follows `FROM table`, and `also` names columns of joined tables to set on each instance."""
        db = connections[DEFAULT_DB_ALIAS]
        if self._converters is None:
            columns = {name: field.get_col(self.table) for name, field in self._fields.items()}
            self._converters = [
                (name, convert, column)
                for name, column in columns.items()
                for convert in db.ops.get_db_converters(column) + column.get_db_converters(db)
            ]
        found, names = [], [*self._fields, *also]
        for row in rows(f"{', '.join([self._select, *also])} FROM {self.table} {rest}", params):
            values = dict(zip(names, row, strict=True))
            for name, convert, column in self._converters:
                values[name] = convert(values[name], column, db)
            instance = self.model.__new__(self.model)  # as unpickling does: the constructor takes longer than a move
            instance.__dict__, instance._state = values, ModelState()
            instance._state.adding, instance._state.db = False, DEFAULT_DB_ALIAS
            found.append(instance)
        return found

    def create(self, objects: Sequence[M]) -> None:
        """Like `bulk_create`, but an id that the database chooses is not read back."""
        names = [name for name, field in self._fields.items() if not isinstance(field, models.AutoField)]
        self.insert(names, list(map(attrgetter(*names), objects)))
        for each in objects:
            each._state.adding, each._state.db = False, DEFAULT_DB_ALIAS

    def insert(self, names: Sequence[str], values: Sequence[Sequence[Any]]) -> None:
        if not values:
            return
        db, into = connections[DEFAULT_DB_ALIAS], f"INSERT INTO {self.table} ({_listed(names)})"
        with _cursor(db) as cursor:
            if db.vendor == "postgresql":
                cursor.execute(f"{into} {_batch(self.model, *names)}", self._columns(names, values))
            else:
                marks = ", ".join(["%s"] * len(names))
                cursor.executemany(f"{into} VALUES ({marks})", self._prepared(db, names, values))

    def update(self, names: Sequence[str], objects: Sequence[M]) -> None:
        if not objects:
            return
        db, keyed = connections[DEFAULT_DB_ALIAS], [*names, "id"]
        values = list(map(attrgetter(*keyed), objects))
        with _cursor(db) as cursor:
            if db.vendor == "postgresql":
                changes = ", ".join(f'"{name}" = new."{name}"' for name in names)
                # The list of ids says nothing new, but keeps the planner on the index.
                which = "old.id = new.id AND old.id = ANY(ARRAY(SELECT id FROM new))"
                batch = f"WITH new AS ({_batch(self.model, *keyed)})"
                update = f"{batch} UPDATE {self.table} AS old SET {changes} FROM new WHERE {which}"
                cursor.execute(update, self._columns(keyed, values))
            else:
                changes = ", ".join(f'"{name}" = %s' for name in names)
                cursor.executemany(
                    f"UPDATE {self.table} SET {changes} WHERE id = %s", self._prepared(db, keyed, values)
                )

    def _columns(self, names: Sequence[str], values: Sequence[Sequence[Any]]) -> list[str]:
        """Each column as one parameter: a JSON list, or a line for each row if the column itself holds JSON."""
        return [
            b"\n".join(map(orjson.dumps, each)).decode() if isinstance(self._fields[name], JSONText) else as_json(each)
            for name, each in zip(names, zip(*values, strict=True), strict=True)
        ]

    def _prepared(self, db: BaseDatabaseWrapper, names: Sequence[str], values: Sequence[Sequence[Any]]) -> list[Any]:
        """Column by column: numbers and text need nothing done, and a batch's rows mostly share their times."""
        columns: list[Iterable[Any]] = []
        for name, column in zip(names, zip(*values, strict=True), strict=True):
            field = self._fields[name]
            prepare: Callable[[Any], Any] = partial(field.get_db_prep_value, connection=db)
            if isinstance(field, models.IntegerField | models.CharField | models.ForeignKey):
                columns.append(column)
            else:
                columns.append(map(cache(prepare) if isinstance(field, models.DateTimeField) else prepare, column))
        return list(zip(*columns, strict=True))


@cache
def _batch(model: type[models.Model], *names: str) -> str:
    """The query that makes rows of `Rows._columns`."""
    values, sources = [], []
    for name in names:
        field: Any = model._meta.get_field(name)
        sql_type = field.db_type(connections[DEFAULT_DB_ALIAS]).partition("(")[0]  # a cast to a length would cut text
        values.append(f'"{name}"::{sql_type} AS "{name}"')
        sources.append(_JSON_LINES if isinstance(field, JSONText) else "json_array_elements_text(%s::json)")
    return f"SELECT {', '.join(values)} FROM ROWS FROM ({', '.join(sources)}) batch({_listed(names)})"


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)
