"""Row locks, held until the transaction ends."""

from tournaments import selectors
from tournaments.models import Schedule, Tournament


def schedule(schedule_id: str) -> Schedule:
    return selectors.schedule(schedule_id, Schedule.objects.select_for_update(no_key=True))


def tournament(tournament_id: str) -> Tournament:
    return selectors.tournament(
        tournament_id, Tournament.objects.select_for_update(no_key=True).defer(*Tournament.BULKY)
    )
