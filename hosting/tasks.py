from celery import shared_task

from cardhall.sandbox import cache

from . import queues
from .services import checks, versions


@shared_task(name="hosting.play")
def play(match_id: str) -> None:
    queues.play(match_id)


@shared_task(name="hosting.check")
def check(version_id: int) -> None:
    queues.check(version_id)


@shared_task(name="hosting.forget_compiled")
def forget_compiled(sha256: str) -> None:
    cache.forget(sha256)


@shared_task(name="hosting.sweep")
def sweep() -> None:
    checks.queue_lost()


@shared_task(name="hosting.clean_up")
def clean_up() -> None:
    versions.delete_old_drafts()
