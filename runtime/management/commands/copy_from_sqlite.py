import sqlite3
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.apps import apps
from django.contrib.auth.models import Permission
from django.contrib.contenttypes.models import ContentType
from django.core.management import BaseCommand, CommandError, call_command
from django.core.management.color import no_style
from django.db import Error as DatabaseError
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from runtime.data_folder import refuse_if_served
from runtime.environment import EMBEDDED_DATABASE

from .backup import open_sqlite

# `migrate` fills these, with ids that may not be the source's.
_MADE_BY_MIGRATE = (Permission, ContentType)


class Command(BaseCommand):
    help = "Copy a SQLite database into the empty PostgreSQL database of DATABASE_URL: all of it, or nothing."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, nargs="?", default=EMBEDDED_DATABASE, help="Default: the data folder's.")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if connection.vendor != "postgresql":
            raise CommandError("Set DATABASE_URL to the PostgreSQL database that is to take the data.")
        file = file.expanduser()
        refuse_if_served(file)
        try:
            with open_sqlite(file) as source:
                rows = self._copy_all(source)
        except DatabaseError as error:
            raise CommandError(f"Nothing was copied. PostgreSQL says: {error}") from None
        self.stdout.write(f"Copied {rows:,} rows. Check them with `cardhall manage audit`.")

    def _copy_all(self, source: sqlite3.Connection) -> int:
        """Gives the number of rows. They stream, so size doesn't matter."""
        models = list({model._meta.db_table: model for model in apps.get_models(include_auto_created=True)}.values())
        total = 0
        source.execute("BEGIN")  # every table as of one moment
        _check_release(source)
        _check_empty(models)
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
        with transaction.atomic(), connection.cursor() as cursor:  # foreign keys are checked at its end
            cursor.execute(f"LOCK TABLE {', '.join(map(_table, models))}")
            _check_empty(models)
            cursor.execute(f"TRUNCATE {', '.join(map(_table, _MADE_BY_MIGRATE))} CASCADE")
            for model in models:
                if rows := _copy(source, model):
                    total += rows
                    self.stdout.write(f"{model._meta.db_table}: {rows:,}")
            for statement in connection.ops.sequence_reset_sql(no_style(), models):
                cursor.execute(statement)
            cursor.execute(f"ANALYZE {', '.join(map(_table, models))}")
        return total


def _table(model: type[Model]) -> str:
    return f'"{model._meta.db_table}"'


def _check_release(source: sqlite3.Connection) -> None:
    loader = MigrationLoader(None, replace_migrations=False)
    applied, known = set(source.execute("SELECT app, name FROM django_migrations")), set(loader.graph.nodes)
    if known - applied:
        raise CommandError("The SQLite database is behind this release. Run `cardhall manage migrate` on it first.")
    if applied - known:
        raise CommandError("The SQLite database is from a later release than this one. Upgrade Cardhall first.")


def _check_empty(models: list[type[Model]]) -> None:
    tables = connection.introspection.table_names()
    for model in models:
        if model._meta.db_table in tables and model not in _MADE_BY_MIGRATE and model._base_manager.exists():
            raise CommandError(
                f"The PostgreSQL database is not empty: {model._meta.db_table} has rows. Nothing was copied. "
                "Make a new database, and copy before Cardhall first starts on it."
            )


def _copy(source: sqlite3.Connection, model: type[Model]) -> int:
    """PostgreSQL parses each value from its text, so SQLite's 0 and 1 and its UTC times need no converting."""
    columns = ", ".join(f'"{field.column}"' for field in model._meta.local_concrete_fields)
    with connection.cursor() as cursor, connection.wrap_database_errors:
        with cursor.copy(f"COPY {_table(model)} ({columns}) FROM STDIN") as target:
            for row in source.execute(f"SELECT {columns} FROM {_table(model)}"):
                target.write_row(row)
        return int(cursor.rowcount)
