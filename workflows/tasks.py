from celery import shared_task

from tournaments.services import runner

from . import matches


@shared_task(name="workflows.count")
def count(game: str) -> None:
    matches.count(game)
    runner.run_due()
