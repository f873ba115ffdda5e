"""Staff's edits to what a tournament or a schedule says in public. They work in any state, and change no result."""

import re
from copy import copy

from django.db import transaction
from django.db.models import TextField, Value
from django.db.models.functions import Cast, Left, Replace

from common.limits import TITLE_LENGTH
from players.models import Player
from players.services import staff_log
from tournaments.models import Competition, Schedule, Tournament

from . import locks


@transaction.atomic
def change(caller: Player, competition: Competition, name: str, description: str) -> None:
    """A schedule's runs, past and to come, get its new name and description too."""
    lock = locks.schedule if isinstance(competition, Schedule) else locks.tournament
    row = lock(competition.pk)
    before = copy(row)
    row.name, row.description = name, description
    if isinstance(row, Schedule):
        row.tournament_name = name
        row.tournaments.update(name=name, description=description)
    row.save()
    staff_log.record_changes(caller, before, row)


def follow_rename(bot: Player, was: str) -> None:
    """A bot's name is in that of a duel between its versions, in why it was left out, and in lists of opponents."""
    for model in (Tournament, Schedule):
        for pk, names in model.objects.filter(format=Tournament.Format.GAUNTLET).values_list("pk", "opponents"):
            if was in names:
                model.objects.filter(pk=pk).update(opponents=[bot.name if name == was else name for name in names])
    duels = Tournament.objects.filter(entries__player=bot, entries__pinned=True)
    duels.update(name=Left(Replace("name", Value(f"{was}: version"), Value(f"{bot.name}: version")), TITLE_LENGTH))
    mentions = Tournament.objects.alias(text=Cast("left_out", TextField())).filter(text__contains=f'"{was}":')
    for tournament_id, left_out in mentions.values_list("pk", "left_out"):
        if was in left_out:
            left_out[bot.name] = re.sub(rf"\b{was}\b", bot.name, left_out.pop(was))
            Tournament.objects.filter(pk=tournament_id).update(left_out=left_out)
