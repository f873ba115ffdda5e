from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import Error as DatabaseError

from runtime import sqlite_transfer
from runtime.environment import EMBEDDED_DATABASE


class Command(BaseCommand):
    help = "Copy a SQLite database into the empty PostgreSQL database of DATABASE_URL: all of it, or nothing."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, nargs="?", default=EMBEDDED_DATABASE, help="Default: the data folder's.")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            rows = sqlite_transfer.to_postgresql(
                file.expanduser(), lambda table, n: self.stdout.write(f"{table}: {n:,}")
            )
        except DatabaseError as error:
            raise CommandError(f"Nothing was copied. PostgreSQL says: {error}") from None
        self.stdout.write(f"Copied {rows:,} rows. Check them with `cardhall manage audit`.")
