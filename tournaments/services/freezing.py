"""Which upload plays for a hosted entrant: the last working one that its owner chose before the deadline.

It is read from the bot's history, so nothing has to run at the deadline itself. A late worker can't let a late upload
in, or keep a timely one out.
"""

from datetime import datetime

from django.conf import settings
from django.db.models import Max, Q
from django.utils import timezone

from games.services.opening import lock_players
from hosting import selectors as hosting
from hosting.models import Version
from players.models import Player
from tournaments.models import Entry, Student, Tournament

_NOT_YET_PLAYING = Q(tournament__status=Tournament.Status.OPEN, pinned=False) | Q(held=True)


def deadline_of(tournament: Tournament, owner_id: int | None) -> datetime | None:
    return _later(tournament, _extensions(tournament).get(owner_id))


def _extensions(tournament: Tournament) -> dict[int | None, datetime]:
    extended = tournament.students.exclude(deadline=None).values_list("owner", "deadline")
    return {owner_id: deadline for owner_id, deadline in extended if owner_id and deadline}


def _later(tournament: Tournament, extension: datetime | None) -> datetime | None:
    usual = tournament.deadline
    return usual and max(usual, extension or usual)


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
    found = bot.entries.filter(_NOT_YET_PLAYING, tournament__status__in=Tournament.LIVE).select_related("tournament")
    own = dict(Student.objects.filter(owner=bot.owner_id).values_list("tournament", "deadline"))
    return [(entry, _later(entry.tournament, own.get(entry.tournament_id))) for entry in found.order_by("id")]


def follow_terms(tournament: Tournament) -> None:
    """Give a locked tournament's entries the versions that suit its game and its deadlines as they are now."""
    entries = tournament.entries.filter(_NOT_YET_PLAYING, player__kind=Player.Kind.BOT)
    lock_players(entries.values_list("player", flat=True))
    extended = _extensions(tournament)
    for entry in entries.select_related("player").defer("record"):
        _set(entry, version_of(entry.player, tournament, _later(tournament, extended.get(entry.player.owner_id))))


def _set(entry: Entry, version: Version | None) -> None:
    if entry.hosted_version_id != (version and version.pk):
        entry.set_version(version)
        entry.save(update_fields=["hosted_version", "version"])


def awaited_checks(tournament: Tournament) -> set[int | None]:
    """The ids of the entrants' owners who have an upload that came in time, and is still being checked."""
    checking = hosting.being_checked().filter(bot__in=tournament.entries.filter(pinned=False).values("player"))
    extended = _extensions(tournament)
    return {
        owner_id
        for owner_id, sent_at in checking.values_list("bot__owner", "created_at")
        if (deadline := _later(tournament, extended.get(owner_id))) is None or sent_at < deadline
    }


def last_extension(tournament: Tournament) -> datetime | None:
    """When the last extension that is still running ends."""
    last: datetime | None = tournament.students.aggregate(last=Max("deadline"))["last"]
    return None if is_past(last) else last


def is_settled(tournament: Tournament) -> bool:
    """Whether a locked tournament has all the code that it needs to start. A gauntlet starts without late students."""
    bots = tournament.entries.filter(player__kind=Player.Kind.BOT).values_list("player", flat=True)
    lock_players(bots)  # this waits for an upload that is being stored just now
    if tournament.is_gauntlet and tournament.entrant_count:
        return awaited_checks(tournament).issubset(_extensions(tournament))
    return last_extension(tournament) is None and not awaited_checks(tournament)
