from celery import shared_task

from .services import counting, queue, strengths


@shared_task(name="ratings.sweep")
def sweep() -> None:
    counting.sweep()
    strengths.sweep()
    queue.sweep()


@shared_task(name="ratings.count")
def count(game: str) -> None:
    counting.count(game)


@shared_task(name="ratings.fit_ladder")
def fit_ladder(game: str) -> None:
    strengths.fit_ladder(game)
