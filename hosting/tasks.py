from celery import shared_task, signals

from cardhall.sandbox import cache, enlarge_stacks

from . import queues
from .services import checks, versions


@signals.worker_init.connect
def _make_threads_fit_for_bots(**_: object) -> None:
    enlarge_stacks()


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
