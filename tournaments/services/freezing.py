"""Which upload plays for a hosted entrant: the last working one that its owner chose before the deadline.

It is read from the bot's history, so nothing has to run at the deadline itself. A late worker can't let a late upload
in, or keep a timely one out.
"""

from collections.abc import Mapping
from datetime import datetime

from django.conf import settings
from django.db.models import Max
from django.utils import timezone

from common.errors import Conflict
from games.services.opening import lock_players
from hosting import selectors as hosting
from hosting.models import Version
from players.models import Player
from tournaments.models import Entry, Student, Tournament


def deadline_of(tournament: Tournament, owner_id: int | None) -> datetime | None:
    return _deadline(tournament, owner_id, _extensions(tournament))


def _extensions(tournament: Tournament) -> dict[int | None, datetime]:
    extended = tournament.students.exclude(deadline=None).values_list("owner", "deadline")
    return {owner_id: deadline for owner_id, deadline in extended if owner_id and deadline}


def _deadline(tournament: Tournament, owner_id: int | None, extended: Mapping[int | None, datetime]) -> datetime | None:
    usual = tournament.deadline
    return usual and max(usual, extended.get(owner_id, usual))


def is_past(deadline: datetime | None) -> bool:
    return deadline is not None and deadline <= timezone.now()


def version_of(bot: Player, tournament: Tournament, deadline: datetime | None) -> Version | None:
    """Lock the bot first, or a version that takes over just then is missed."""
    history = hosting.history(bot, deadline)
    hosted = tournament.hosted_only or (settings.HOSTING and history and history[0])
    return hosting.last_to_pass(tournament.game, history) if hosted else None


def follow_bot(bot: Player) -> None:
    """A locked bot's history has changed."""
    for entry, deadline in following(bot):
        _set(entry, version_of(bot, entry.tournament, deadline))


def following(bot: Player) -> list[tuple[Entry, datetime | None]]:
    """The entries of a bot that have not begun to play, each with its deadline."""
    found = bot.entries.filter(tournament__status=Tournament.Status.OPEN, pinned=False).select_related("tournament")
    return [(entry, deadline_of(entry.tournament, bot.owner_id)) for entry in found.order_by("id")]


def follow_terms(tournament: Tournament) -> None:
    """Give a locked tournament's entries the versions that suit its game and its deadlines as they are now."""
    entries, extended = _lock_following(tournament), _extensions(tournament)
    for entry in entries:
        _set(entry, version_of(entry.player, tournament, _deadline(tournament, entry.player.owner_id, extended)))


def _lock_following(tournament: Tournament) -> list[Entry]:
    following = tournament.entries.filter(pinned=False, player__kind=Player.Kind.BOT)
    lock_players(following.values_list("player", flat=True))
    return list(following.select_related("player").defer("record"))


def _set(entry: Entry, version: Version | None) -> None:
    if entry.hosted_version_id != (version and version.pk):
        entry.set_version(version)
        entry.save(update_fields=["hosted_version", "version"])


def awaits_checks(tournament: Tournament) -> bool:
    """Whether an entrant's upload that came in time is still being checked."""
    checking = hosting.being_checked().filter(bot__in=tournament.entries.filter(pinned=False).values("player"))
    extended = _extensions(tournament)
    return any(
        (deadline := _deadline(tournament, owner_id, extended)) is None or sent_at < deadline
        for owner_id, sent_at in checking.values_list("bot__owner", "created_at")
    )


def last_extension(tournament: Tournament) -> datetime | None:
    """When the last extension that is still running ends."""
    last: datetime | None = tournament.students.aggregate(last=Max("deadline"))["last"]
    return None if is_past(last) else last


def is_settled(tournament: Tournament) -> bool:
    """Whether all the code of a locked tournament that is past its deadline is in. It locks the entrants."""
    _lock_following(tournament)  # an upload that is being stored just now is waited for
    return last_extension(tournament) is None and not awaits_checks(tournament)


def check_can_extend(tournament: Tournament, student: Student) -> None:
    if not tournament.open:
        raise Conflict(f"This tournament is {tournament.status}, so its deadlines can't change.")
