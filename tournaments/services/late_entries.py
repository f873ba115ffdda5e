"""A gauntlet plays on while students with extensions finish. Their entries are held, and then get the same deals."""

from datetime import datetime, timedelta

from django.db.models import Min
from django.utils import timezone

from common.errors import Conflict
from tournaments.models import Student, Tournament

from . import freezing

_RECHECK = timedelta(seconds=0.5)


def hold(tournament: Tournament) -> None:
    """As a locked gauntlet starts."""
    late = tournament.students.exclude(deadline=None).exclude(owner=None).values("owner")
    tournament.entries.filter(player__owner__in=late, pinned=False).update(held=True)


def release(tournament: Tournament) -> datetime | None:
    """Let a locked gauntlet's held entries play once their code is in. It gives the time to look again, if any."""
    now = timezone.now()
    upcoming: datetime | None = tournament.students.filter(deadline__gt=now).aggregate(at=Min("deadline"))["at"]
    held = tournament.entries.filter(held=True).select_related("player").defer("record")
    deadlines = {entry: freezing.deadline_of(tournament, entry.player.owner_id) or now for entry in held}
    if not (due := [entry for entry, deadline in deadlines.items() if deadline <= now]):
        return upcoming
    freezing.follow_terms(tournament)  # for its locks, which wait for an upload that is being stored just now
    checking = freezing.awaited_checks(tournament)
    for entry in due:
        if entry.player.owner_id in checking:
            upcoming = now + _RECHECK
            continue
        entry.set_version(freezing.version_of(entry.player, tournament, deadlines[entry]))
        entry.held, entry.withdrawn = False, entry.withdrawn or entry.hosted_version is None
        entry.save(update_fields=["hosted_version", "version", "held", "withdrawn"])
    return upcoming


def check_can_extend(tournament: Tournament, student: Student) -> None:
    if not tournament.admits_late_entries:
        raise Conflict(f"This tournament is {tournament.status}, so its deadlines can't change.")
    playing = tournament.entries.filter(player__owner=student.owner, held=False)
    if tournament.running and student.owner and playing.exists():
        raise Conflict(f"{student.name}'s bot has begun to play, so their deadline can't change.")
