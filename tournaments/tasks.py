from celery import shared_task

from .services import strengths


@shared_task(name="tournaments.fit_tournament")
def fit_tournament(tournament_id: str) -> None:
    strengths.fit_tournament(tournament_id)
