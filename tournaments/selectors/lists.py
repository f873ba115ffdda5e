"""Lists of tournaments, schedules and entries."""

from typing import Any

from django.db.models import F, Q

from common.api.paging import take_page
from players.models import Player
from tournaments.models import Entry, Schedule, StandingEntry, Tournament

from .access import organised_by, visible_schedules, visible_tournaments


def newest_tournaments(
    viewer: Player | None, limit: int, cursor: str | None = None, **filters: Any
) -> tuple[list[Tournament], str | None]:
    """One page, and the cursor of the next."""
    found = visible_tournaments(viewer).filter(**filters).defer(*Tournament.BULKY)
    return take_page(found, ["-created_at", "-id"], cursor, limit)


def next_schedules(viewer: Player | None, limit: int, **filters: Any) -> list[Schedule]:
    """The soonest first, and the paused last."""
    return list(visible_schedules(viewer).filter(**filters).order_by(F("next_at").asc(nulls_last=True), "id")[:limit])


def own_competitions(person: Player, limit: int) -> tuple[list[Tournament], list[Schedule]]:
    """The open or running tournaments, and the schedules, that a person organises or has a bot in."""
    entered = Entry.objects.filter(player__owner=person, tournament__status__in=Tournament.LIVE).values("tournament")
    standing = StandingEntry.objects.filter(player__owner=person).values("schedule")
    live = Tournament.objects.filter(organised_by(person, Tournament) | Q(pk__in=entered), status__in=Tournament.LIVE)
    schedules = Schedule.objects.filter(organised_by(person, Schedule) | Q(pk__in=standing))
    return list(live.defer(*Tournament.BULKY).order_by("-created_at")[:limit]), list(schedules.order_by("name")[:limit])


def entries(tournament: Tournament, *, with_records: bool = True) -> list[Entry]:
    """With their players: by seed once it has started, and until then in the order of entry."""
    found = tournament.entries.select_related("player__owner", "hosted_version").order_by("seed", "id")
    found = found.defer("hosted_version__problem")
    return list(found if with_records else found.defer("record"))


def entrant_names(tournament: Tournament) -> list[str]:
    """By seed."""
    return [entry.name for entry in entries(tournament, with_records=False)]


def walkovers(player: Player, viewer: Player | None, limit: int = 5) -> list[Entry]:
    """A bot's latest entries in which it lost (`absences`) or won (`walkover_wins`) a match by walkover."""
    found = player.entries.filter(
        Q(absences__gt=0) | Q(walkover_wins__gt=0), tournament__in=visible_tournaments(viewer)
    )
    bulky = ("record", *(f"tournament__{name}" for name in Tournament.BULKY))
    return list(found.select_related("tournament").defer(*bulky).order_by("-id")[:limit])
