from celery import shared_task

from common.sweeps import run_steps

from .services import placement, strengths


@shared_task(name="ratings.sweep")
def sweep() -> None:
    run_steps(strengths.sweep, placement.sweep)


@shared_task(name="ratings.fit_ladder")
def fit_ladder(game: str) -> None:
    strengths.fit_ladder(game)
