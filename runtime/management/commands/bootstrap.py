from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import DatabaseError, connection
from redis import RedisError

from common import redis
from players.services import accounts, house
from runtime import environment
from tournaments.league import ensure_house_league


class Command(BaseCommand):
    help = "Make the first admin, the house bots and the house league. Running it again changes nothing."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--migrate", action="store_true", help="Bring the database up to date first.")
        parser.add_argument("--no-league", action="store_true", help="Schedule no house league.")

    def handle(self, *args: Any, migrate: bool, no_league: bool, **options: Any) -> None:
        for name, meant in environment.misspelt().items():
            self.stderr.write(f"{name} is not a setting, and does nothing. Did you mean {meant}?")
        self._check_redis()
        try:
            if migrate:
                if connection.settings_dict["NAME"] == environment.EMBEDDED_DATABASE:
                    environment.EMBEDDED_DATABASE.touch(mode=0o600)  # it will hold the seeds of running matches
                call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
            admin = accounts.create_first_admin()
        except DatabaseError as error:
            raise CommandError(f"The database is not ready: {error}\nCheck DATABASE_URL, or add --migrate.") from None
        if admin:
            self.stdout.write(f"Admin name: {admin[0]}\nAdmin password: {admin[1]}\nThis is shown once. Keep it.")
        house.add_all()
        if not no_league and ensure_house_league():
            self.stdout.write("A house league is scheduled for each game, and its first tournament has begun.")

    def _check_redis(self) -> None:
        try:
            if settings.REDIS_URL:
                redis.client(settings.REDIS_URL).ping()
        except RedisError as error:
            raise CommandError(f"Redis does not answer: {error}\nCheck REDIS_URL.") from None
