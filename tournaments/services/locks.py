"""Row locks, held until the transaction ends. With a `caller`, a private row that it may not see is not found."""

from players.models import Player
from tournaments.models import Schedule, Tournament
from tournaments.selectors.access import by_id, check_visible


def schedule(schedule_id: str, caller: Player | None = None, entry_code: str | None = None) -> Schedule:
    found = by_id(Schedule.objects.select_for_update(no_key=True), schedule_id)
    return check_visible(found, schedule_id, caller, entry_code) if caller else found


def tournament(tournament_id: str, caller: Player | None = None, entry_code: str | None = None) -> Tournament:
    found = by_id(Tournament.objects.select_for_update(no_key=True).defer(*Tournament.BULKY), tournament_id)
    return check_visible(found, tournament_id, caller, entry_code) if caller else found
