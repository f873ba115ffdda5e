"""Row locks, held until the transaction ends. With a `caller`, a private row that it may not see is not found."""

from players.models import Player
from tournaments.models import Schedule, Tournament
from tournaments.selectors.access import find


def schedule(schedule_id: str, caller: Player | None = None, entry_code: str | None = None) -> Schedule:
    rows = Schedule.objects.select_for_update(no_key=True)
    return find(rows, schedule_id, caller, entry_code, operator=caller is None)


def tournament(tournament_id: str, caller: Player | None = None, entry_code: str | None = None) -> Tournament:
    rows = Tournament.objects.select_for_update(no_key=True).defer(*Tournament.BULKY)
    return find(rows, tournament_id, caller, entry_code, operator=caller is None)
