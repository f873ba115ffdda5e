"""Plain SQL for the few statements on a move's path, where building a query costs the ORM more than running it."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, models

M = TypeVar("M", bound=models.Model)


def marks(count: int, each: str = "%s") -> str:
    return ", ".join([each] * count)


def rows(sql: str, params: Sequence[Any]) -> list[tuple[Any, ...]]:
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(sql, params)
        return list(cursor.fetchall())


class Rows(Generic[M]):
    """Reads and writes one model's table. Values pass through the model's fields, as they do in the ORM."""

    def __init__(self, model: type[M]) -> None:
        self.model, self.table = model, model._meta.db_table
        self._fields = {field.attname: field for field in model._meta.concrete_fields}
        self._select = f"SELECT {', '.join(f'{self.table}.{self._column(name)}' for name in self._fields)}"
        self._converters: list[tuple[int, Callable[..., Any], Any]] | None = None

    def _column(self, name: str) -> str:
        return f'"{self._fields[name].column}"'

    def select(self, rest: str, params: Sequence[Any], *, lock: bool = False) -> list[M]:
        """`rest` is what follows `FROM table`. SQLite needs no row lock: its transactions take the whole database."""
        db = connections[DEFAULT_DB_ALIAS]
        if self._converters is None:
            columns = [field.get_col(self.table) for field in self._fields.values()]
            self._converters = [
                (index, convert, column)
                for index, column in enumerate(columns)
                for convert in db.ops.get_db_converters(column) + column.get_db_converters(db)
            ]
        suffix = " FOR NO KEY UPDATE" if lock and db.features.has_select_for_update else ""
        found = []
        for row in rows(f"{self._select} FROM {self.table} {rest}{suffix}", params):
            values = list(row)
            for index, convert, column in self._converters:
                values[index] = convert(values[index], column, db)
            found.append(self.model.from_db(DEFAULT_DB_ALIAS, self._fields, values))
        return found

    def insert(self, names: Sequence[str], values: Sequence[Sequence[Any]]) -> None:
        columns = ", ".join(map(self._column, names))
        self._write(f"INSERT INTO {self.table} ({columns}) VALUES ({marks(len(names))})", names, values)

    def update(self, names: Sequence[str], objects: Sequence[M]) -> None:
        changes = ", ".join(f"{self._column(name)} = %s" for name in names)
        names = [*names, "id"]
        values = [[getattr(each, name) for name in names] for each in objects]
        self._write(f"UPDATE {self.table} SET {changes} WHERE id = %s", names, values)

    def _write(self, sql: str, names: Sequence[str], values: Sequence[Sequence[Any]]) -> None:
        if not values:
            return
        db = connections[DEFAULT_DB_ALIAS]
        fields = [self._fields[name] for name in names]
        prepared = [[f.get_db_prep_value(value, db) for f, value in zip(fields, row, strict=True)] for row in values]
        with db.cursor() as cursor:
            if len(prepared) == 1:
                cursor.execute(sql, prepared[0])
            else:
                cursor.executemany(sql, prepared)
