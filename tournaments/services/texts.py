"""Staff's edits to what a tournament or a schedule says in public. They work in any state, and change no result."""

import re
from copy import copy

from django.db import transaction
from django.db.models import Q, TextField
from django.db.models.functions import Cast
from django.db.models.lookups import Contains

from common.limits import TITLE_LENGTH
from players.models import Player
from players.services import staff_log
from tournaments.models import Competition, Schedule, Tournament
from tournaments.selectors import access


@transaction.atomic
def change(caller: Player, competition: Competition, name: str, description: str) -> None:
    """A schedule's runs, past and to come, get its new name and description too."""
    row = access.lock(type(competition), competition.pk)
    before = copy(row)
    row.name, row.description = name, description
    if isinstance(row, Schedule):
        row.tournament_name = name
        row.tournaments.update(name=name, description=description)
    row.save()
    staff_log.record_changes(caller, before, row)


def follow_rename(bot: Player, was: str) -> None:
    """The server writes a bot's name into a duel between its versions, a gauntlet's opponents and who was left out."""

    def renamed(text: str) -> str:
        return re.sub(rf"(?<![\w:-]){was}(?![\w-])", bot.name, text)

    for model in (Tournament, Schedule):
        columns = ["name", "opponents", "left_out"] if model is Tournament else ["opponents"]
        mentions = Q(*(Contains(Cast(column, TextField()), was) for column in columns), _connector=Q.OR)
        for row_id in list(model._default_manager.filter(mentions).values_list("pk", flat=True)):
            with transaction.atomic():
                row: Competition = access.lock(model, row_id)
                row.opponents = list(map(renamed, row.opponents))
                if isinstance(row, Tournament):
                    row.left_out = {renamed(name): renamed(why) for name, why in row.left_out.items()}
                    if row.name.startswith(f"{was}: version"):
                        row.name = renamed(row.name)[:TITLE_LENGTH]
                row.save(update_fields=columns)
