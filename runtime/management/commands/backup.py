import sqlite3
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import connection


class Command(BaseCommand):
    help = "Save the SQLite database as one new file. The server may run meanwhile."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if connection.vendor != "sqlite":
            raise CommandError("This is for SQLite. Back PostgreSQL up with pg_dump.")
        file = file.expanduser()
        if file.exists():
            raise CommandError(f"{file} exists already. Name a new file.")
        back_up(Path(connection.settings_dict["NAME"]), file)
        self.stdout.write(f"Saved {file} ({file.stat().st_size:,} bytes).")


@contextmanager
def open_sqlite(file: Path) -> Iterator[sqlite3.Connection]:
    if not file.is_file():
        raise CommandError(f"There is no database at {file}. Is CARDHALL_DATA the server's?")
    try:
        with closing(sqlite3.connect(file, timeout=15)) as source:
            yield source
    except sqlite3.Error as error:
        raise CommandError(f"Can't copy {file}: {error}.") from None


def back_up(database: Path, file: Path) -> None:
    """The copy is owner-only, and is given its name only once it is whole."""
    try:
        with open_sqlite(database) as source, tempfile.TemporaryDirectory(dir=file.parent) as drafts:
            draft = Path(drafts, "backup")
            draft.touch(mode=0o600)
            with closing(sqlite3.connect(draft)) as copy:
                source.backup(copy)
                copy.execute("PRAGMA journal_mode=DELETE")
            draft.replace(file)
    except OSError as error:
        raise CommandError(f"Can't write {file}: {error.strerror}.") from None
