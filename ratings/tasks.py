from celery import shared_task

from common.sweeps import run_steps

from .services import counting, placement, strengths


@shared_task(name="ratings.sweep")
def sweep() -> None:
    run_steps(counting.sweep, strengths.sweep, placement.sweep)


@shared_task(name="ratings.count")
def count(game: str) -> None:
    counting.count(game)


@shared_task(name="ratings.fit_ladder")
def fit_ladder(game: str) -> None:
    strengths.fit_ladder(game)
