"""Lists of tournaments, schedules and entries."""

from collections.abc import Sequence
from typing import Any

from django.db.models import F, Q, QuerySet

from common.api.paging import take_page
from players.models import Player
from tournaments.models import AnyEntry, Competition, Entry, Schedule, Tournament

from .access import C, entered_by, organised_by, visible


def newest_tournaments(
    viewer: Player | None, limit: int, cursor: str | None = None, **filters: Any
) -> tuple[list[Tournament], str | None]:
    """One page, and the cursor of the next."""
    found = visible(Tournament, viewer).filter(**filters).defer(*Tournament.BULKY)
    return take_page(found, ["-created_at", "-id"], cursor, limit)


def next_schedules(viewer: Player | None, limit: int, **filters: Any) -> list[Schedule]:
    """The soonest first, and the paused last."""
    return list(visible(Schedule, viewer).filter(**filters).order_by(F("next_at").asc(nulls_last=True), "id")[:limit])


def own(model: type[C], person: Player) -> QuerySet[C]:
    """Those that a person organises or has a bot in."""
    return QuerySet[C](model).filter(organised_by(person, model) | entered_by(person, model)).defer(*model.BULKY)


def entries(tournament: Tournament, *, with_records: bool = True) -> list[Entry]:
    """With their players: by seed once it has started, and until then in the order of entry."""
    found = tournament.entries.select_related("player__owner", "hosted_version").order_by("seed", "id")
    found = found.defer("hosted_version__problem")
    return list(found if with_records else found.defer("record"))


def entered(competition: Competition) -> Sequence[AnyEntry]:
    if isinstance(competition, Tournament):
        return entries(competition, with_records=False)
    return list(competition.entries.select_related("player__owner").order_by("id"))


def entrant_names(tournament: Tournament) -> list[str]:
    """By seed."""
    return [entry.name for entry in entries(tournament, with_records=False)]


def walkovers(player: Player, viewer: Player | None, limit: int = 5) -> list[Entry]:
    """A bot's latest entries in which it lost (`absences`) or won (`walkover_wins`) a match by walkover."""
    found = player.entries.filter(
        Q(absences__gt=0) | Q(walkover_wins__gt=0), tournament__in=visible(Tournament, viewer)
    )
    bulky = ("record", *(f"tournament__{name}" for name in Tournament.BULKY))
    return list(found.select_related("tournament").defer(*bulky).order_by("-id")[:limit])
