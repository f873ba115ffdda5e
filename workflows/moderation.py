"""Taking a rude name or label off the site, and telling staff what a suspension will do."""

import secrets
from collections.abc import Iterable

from django.db import transaction
from django.db.models import Q

from cardhall.rules import GAMES
from games.models import Seat
from games.services import player_changes
from players.models import Player
from players.services import staff_actions, staff_log
from ratings.models import HeadToHead, Ladder, LedgerRow, Strength
from tournaments.models import Entry, Tournament
from tournaments.services import texts

from . import accounts

# Each table that knows a version by its label, with its columns for the bot and for the label.
_LABELLED = [
    *((model, "player", "version") for model in (Entry, LedgerRow, Strength, HeadToHead, Seat)),
    (HeadToHead, "opponent", "opponent_version"),
    (Player, "pk", "version"),
]


def rename(caller: Player, player: Player, name: str) -> str:
    was = player.name
    done = staff_actions.rename(caller, player, name)
    if player.is_bot:
        texts.follow_rename(player, was)
    accounts.renamed(player)
    return done


def version_labels(bot: Player) -> list[str]:
    """As its seats show them, with the number of an upload."""
    uploads = {version.name: version.label for version in bot.versions.only("number", "label")}
    shown = {bot.version, *uploads, *bot.seats.values_list("version", flat=True).distinct()}
    shown |= set(bot.entries.values_list("version", flat=True))
    return sorted(name for name in shown if uploads.get(name, name))


def hide_version_label(caller: Player, bot: Player, label: str) -> str:
    """The new label is unique too, since ratings tell versions apart by their labels."""
    hidden = new = f"hidden-{secrets.token_hex(3)}"
    with transaction.atomic():
        for game in sorted(GAMES):
            Ladder.lock(game)
        if upload := next((version for version in bot.versions.all() if version.name == label), None):
            upload.label = hidden
            upload.save(update_fields=["label"])
            new = upload.name
        player_changes.relabel_seats(bot, bot.seats.filter(match__ended_at=None), label, new)
        for model, bot_column, label_column in _LABELLED:
            model._default_manager.filter(**{bot_column: bot.pk, label_column: label}).update(**{label_column: new})
        done = staff_log.record(caller, bot, f"Hid the label “{label}”, which is now “{new}”.")
    player_changes.relabel_seats(bot, bot.seats.filter(version=new), label, new)
    return done


def effects_of_suspending(player: Player) -> list[str]:
    """Matches are not counted, since a busy bot's would change before staff could confirm."""
    entered = Tournament.objects.filter(Q(entries__player=player) | Q(entries__player__owner=player)).distinct()
    lists: dict[str, Iterable[object]] = {
        "These bots stop too": player.bots.filter(is_active=True),
        "Their bots are withdrawn for good from": entered.filter(status=Tournament.Status.RUNNING),
        "Their entries in these stay, but are left out of any that starts meanwhile": entered.filter(
            status=Tournament.Status.OPEN
        ),
        "Their schedules are paused meanwhile": player.schedules.filter(official=False).exclude(next_at=None),
        "Their tournaments go on, unless you cancel them": player.tournaments.filter(status__in=Tournament.LIVE),
    }
    named = {what: sorted(map(str, rows)) for what, rows in lists.items()}
    return [
        f"{player} is logged out, and can't log in or use a key until reinstated. Nor can their guests.",
        "They resign their matches, and the tables that they opened or wait at are cancelled. That can't be undone.",
        *(f"{what}: {', '.join(names)}." for what, names in named.items() if names),
    ]
