"""Which upload plays for a hosted entrant.

An entry follows its bot's version in use until the deadline or the start, and then stops following. Nothing has to run
at the deadline itself, so a late worker can't let a late upload in.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from games.services.opening import lock_players
from hosting import selectors as hosting
from hosting.models import Version
from players.models import Player
from tournaments.models import Entry, Tournament

_CUT_OFFS = ("entries_close_at", "starts_at")
_CHECKS_AWAITED_FOR = timedelta(minutes=10)


def versions_in_use(bots: Sequence[Player]) -> dict[int, Version]:
    """By the bot's id. Lock the bots or their owner first, or a version that takes over just then is missed."""
    return {version.bot_id: version for version in hosting.in_use().filter(bot__in=[bot.pk for bot in bots])}


def follow(bot: Player, submitted_at: datetime) -> None:
    """A bot's version has changed. It counts wherever its owner asked in time, however long the check took."""
    entries = _entries_following(bot, submitted_at)
    if bot.hosted:
        entries.update(hosted_version=hosting.current_version(bot), version=bot.version)
    else:
        entries.filter(tournament__hosted_only=False).update(hosted_version=None, version="")


def follow_overtaken(version: Version, replaced_at: datetime) -> None:
    """An upload passed its check after a later one did. It counts wherever it was in time and the later one was not."""
    replaced = _entries_following(version.bot, replaced_at)
    entries = _entries_following(version.bot, version.created_at).exclude(pk__in=replaced)
    entries.update(hosted_version=version, version=version.name)


def _entries_following(bot: Player, at: datetime) -> QuerySet[Entry]:
    """The entries that a change asked for at this time is in time for."""
    in_time = [Q((f"tournament__{name}", None)) | Q((f"tournament__{name}__gt", at)) for name in _CUT_OFFS]
    return bot.entries.filter(*in_time, tournament__status=Tournament.Status.OPEN, pinned=False)


def follow_deadline(tournament: Tournament, old_deadline: datetime | None) -> None:
    """A locked, open tournament's deadline has moved. Its entries get the versions that meet the new one."""
    entries = list(tournament.entries.filter(pinned=False, player__kind=Player.Kind.BOT).values_list("pk", "player"))
    in_use = versions_in_use(list(lock_players(player_id for _, player_id in entries).values()))
    for entry in Entry.objects.filter(pk__in=dict(entries)).select_related("hosted_version", "player").defer("record"):
        if tournament.entries_close_at and tournament.past_deadline:
            entry.set_version(_version_at(entry, tournament.entries_close_at, old_deadline))
        else:
            entry.set_version(in_use.get(entry.player_id, entry.hosted_version if tournament.hosted_only else None))
        entry.save(update_fields=["hosted_version", "version"])


def _version_at(entry: Entry, deadline: datetime, old_deadline: datetime | None) -> Version | None:
    """For a deadline in the past. Going back to an older version leaves no trace, so this goes by upload times."""
    held = entry.hosted_version
    ready = hosting.versions_of(entry.player).filter(status=Version.Status.READY, size__gt=0)
    newest = ready.filter(created_at__lte=deadline).order_by("-number").first()
    if held is None or newest is None:
        return held
    too_late, newly_in_time = held.created_at > deadline, old_deadline is not None and newest.created_at >= old_deadline
    return newest if too_late or newly_in_time else held


def awaits_checks(tournament: Tournament) -> bool:
    """Whether an upload that came just before the deadline or the start time is still being checked."""
    cut_off = min(filter(None, (getattr(tournament, name) for name in _CUT_OFFS)), default=None)
    if cut_off is None or not cut_off <= timezone.now() < cut_off + _CHECKS_AWAITED_FOR:
        return False
    checking = Version.objects.filter(status=Version.Status.CHECKING, created_at__lt=cut_off)
    return checking.filter(bot__in=tournament.entries.values("player")).exists()
