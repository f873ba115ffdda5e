from functools import partial

from celery import shared_task

from common.sweeps import run_steps

from .services import kept_code, runner, schedules, strengths


@shared_task(name="tournaments.sweep")
def sweep() -> None:
    # Schedules come after the runner, which may have just ended a schedule's last run.
    run_steps(partial(runner.run_due, thorough=True), schedules.sweep, strengths.sweep)


@shared_task(name="tournaments.fit_tournament")
def fit_tournament(tournament_id: str) -> None:
    strengths.fit_tournament(tournament_id)


@shared_task(name="tournaments.clean_up")
def clean_up() -> None:
    kept_code.delete_expired()
