from celery import shared_task

from common import rates
from common.sweeps import run_steps
from players.services import idempotency

from .services import house_moves, maintenance, reviews
from .webhooks import delivery


@shared_task(name="games.play_house")
def play_house(match_id: str, seq: int) -> None:
    house_moves.play(match_id, seq)


@shared_task(name="games.call_webhook")
def call_webhook(player_id: int, even_if_empty: bool = False) -> None:
    delivery.deliver(player_id, even_if_empty)


@shared_task(name="games.review")
def review(key: str) -> None:
    reviews.work_on(key)


@shared_task(name="games.clean_up")
def clean_up() -> None:
    run_steps(
        maintenance.trim_notes, maintenance.clean_up, reviews.sweep, idempotency.forget_old, rates.forget_past_windows
    )
