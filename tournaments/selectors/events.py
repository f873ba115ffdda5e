"""Finding a tournament or a schedule, and who is in it."""

from django.db.models import QuerySet

from common.errors import NotFound
from players.models import Player
from tournaments.models import Entry, Schedule, Tournament


def tournament(typed_id: str, among: QuerySet[Tournament] | None = None) -> Tournament:
    try:
        return (Tournament.objects if among is None else among).get(pk=typed_id.strip().lower())
    except Tournament.DoesNotExist:
        raise NotFound(f"There is no tournament {typed_id[:40]!r}. Check its id.") from None


def schedule(typed_id: str, among: QuerySet[Schedule] | None = None) -> Schedule:
    try:
        return (Schedule.objects if among is None else among).get(pk=typed_id.strip().lower())
    except Schedule.DoesNotExist:
        raise NotFound(f"There is no schedule {typed_id[:40]!r}. Check its id.") from None


def manages(player: Player | None, event: Tournament | Schedule) -> bool:
    return player is not None and (player.is_staff or (isinstance(event, Tournament) and player.pk == event.creator_id))


def field(tournament: Tournament, *, with_records: bool = True) -> list[Entry]:
    """The entries with their players: by seed once it has started, and until then in the order of entry."""
    entries = tournament.entries.select_related("player").order_by("seed", "id")
    return list(entries if with_records else entries.defer("record"))


def names(tournament: Tournament) -> list[str]:
    """The entrants' names, by seed."""
    return list(tournament.entries.order_by("seed", "id").values_list("player__name", flat=True))
