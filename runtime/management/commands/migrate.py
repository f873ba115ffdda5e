from pathlib import Path
from typing import Any

from django.core.management.commands import migrate
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from .backup import back_up


class Command(migrate.Command):
    help = "Update the database's schema. An SQLite database is backed up first, since that is the only way back."

    def handle(self, *args: Any, **options: Any) -> None:
        if connection.vendor == "sqlite" and not (options["plan"] or options["check_unapplied"]):
            self._back_up_if_behind()
        super().handle(*args, **options)

    def _back_up_if_behind(self) -> None:
        executor = MigrationExecutor(connection)
        applied = len(executor.loader.applied_migrations)
        if applied and executor.migration_plan(executor.loader.graph.leaf_nodes()):
            database = Path(connection.settings_dict["NAME"])
            # Named by its schema, so that a migration that fails at every start does not fill the disk.
            copy = database.with_name(f"{database.stem}.before-migration-{applied + 1}.sqlite3")
            back_up(database, copy)
            self.stdout.write(f"The database will be upgraded. A backup of it is in {copy}.")
