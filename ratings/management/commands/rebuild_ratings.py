from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from cardhall.rules import GAMES, BadSetup, get_game
from ratings.services import ledger


class Command(BaseCommand):
    help = "Work out ladders again from the results of their matches, in the order that they were first entered."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("games", nargs="*", metavar="GAME", help="All of them, unless some are named.")

    def handle(self, *args: Any, games: list[str], **options: Any) -> None:
        try:
            slugs = [get_game(game).slug for game in games or GAMES]
        except BadSetup as bad:
            raise CommandError(bad.errors["game"]) from None
        for slug in slugs:
            self.stdout.write(f"{slug}: rebuilt from {ledger.rebuild(slug)} matches.")
