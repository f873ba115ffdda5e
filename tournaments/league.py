"""The house league, which gives every ladder real ratings from the first minute, and newcomers somewhere to play."""

from django.db import transaction

from cardhall.bots import house_bots
from cardhall.rules import GAMES
from ratings.models import Ladder

from .services import schedules

MATCHES_PER_PAIRING = 4
EVERY_HOURS = 3


def ensure_house_league() -> bool:
    """Create and start the league of each game that has never had one. False if they all have."""
    return sum(_create_once(game, place) for place, game in enumerate(GAMES)) > 0


@transaction.atomic
def _create_once(game: str, place: int) -> bool:
    ladder = Ladder.lock(game)
    if ladder.league_founded:
        return False
    schedule = schedules.create(
        None,
        name=f"{GAMES[game].title} house league",
        cron=f"0 {place % EVERY_HOURS}-23/{EVERY_HOURS} * * *",  # the games take turns
        tournament={
            "game": game,
            "format": "round_robin",
            "matches_per_pairing": MATCHES_PER_PAIRING,
            "entrants": [name for name, bot in house_bots(game).items() if bot.quick],
        },
        duration_minutes=60 * EVERY_HOURS - 10,
    )
    schedules.run_now(None, schedule.pk)
    ladder.league_founded = True
    ladder.save()
    return True
