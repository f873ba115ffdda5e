from celery import shared_task

from .services import strengths


@shared_task(name="ratings.fit_ladder")
def fit_ladder(game: str) -> None:
    strengths.fit_ladder(game)
