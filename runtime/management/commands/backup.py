import os
import sqlite3
import tempfile
from argparse import ArgumentParser
from contextlib import closing
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import connection

from runtime.sqlite_transfer import open_sqlite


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
        try:
            # Owner-only, and given its name only once it is whole.
            with (
                open_sqlite(Path(connection.settings_dict["NAME"])) as source,
                tempfile.TemporaryDirectory(dir=file.parent) as drafts,
            ):
                draft = Path(drafts, "backup")
                draft.touch(mode=0o600)
                with closing(sqlite3.connect(draft)) as copy:
                    source.backup(copy)
                    copy.execute("PRAGMA journal_mode=DELETE")
                os.rename(draft, file)
        except OSError as error:
            raise CommandError(f"Can't write {file}: {error.strerror}.") from None
        self.stdout.write(f"Saved {file} ({file.stat().st_size:,} bytes).")
