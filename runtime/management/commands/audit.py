from itertools import chain
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import Error as DatabaseError

from games import audit as matches
from games.models import Match
from hosting import audit as hosting
from ratings import audit as ratings
from tournaments import audit as tournaments
from tournaments.models import Tournament


class Command(BaseCommand):
    help = "Replay every match, and check logs, seats, uploads, ratings and tournaments. The server may be running."
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        found = 0
        try:
            scope = f"Matches: {Match.objects.count()}. Tournaments: {Tournament.objects.count()}."
            for problem in chain(matches.problems(), hosting.problems(), ratings.problems(), tournaments.problems()):
                found += 1
                self.stdout.write(problem)
        except DatabaseError as error:
            raise CommandError(f"The database can't be read: {error}", returncode=2) from None
        if found:
            raise CommandError(f"{scope} Problems: {found}.")
        self.stdout.write(f"{scope} All is in order.")
