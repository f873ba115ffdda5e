from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import connection

from runtime.sqlite_transfer import back_up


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
