"""Gives an empty server a past: `python -m benchmarks.history PLAYERS MOVES`.

A few matches are really played, and are then copied between other players, over the last 30 days. Logs stay a row an
entry, which is the slower form. Ratings come from the real ledger.
"""

import os
import random
import sys
from dataclasses import replace
from datetime import timedelta

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup()

from django.db import connection, transaction
from django.utils import timezone

from cardhall.log import Entry
from cardhall.rules import get_game
from common import uptime
from common.fields import new_id
from games.models import Match, Seat
from games.models.clock import DEFAULT_CLOCK
from games.services import sessions
from games.services.opening import Plan, open_matches
from players.models import Player
from ratings.services import strengths
from workflows.matches import count

GAME = "uno-flip"
MOVES_A_MATCH = 200
ORIGINALS = 10
SPAN = timedelta(days=30)


def really_play(players: list[Player]) -> Match:
    game = get_game(GAME)
    plan = Plan(game, players, game.check_setup(2, {"max_moves": MOVES_A_MATCH}), DEFAULT_CLOCK, rated=True)
    (match,) = open_matches([plan], uptime.in_worker())
    with sessions.lock_one(match.id, uptime.in_worker()) as session:
        while session.match.active:
            seat = session.referee.to_act[0]
            session.move(seat, session.referee.legal(seat)[-1], "player")
    return session.match


def copy(original_id: str, players: list[Player], ago: timedelta) -> None:
    match, seats = Match.objects.get(pk=original_id), list(Seat.objects.filter(match=original_id).order_by("number"))
    match.id, match.packed = new_id(), True  # or tidying would pack it during the benchmark
    match.created_at = match.started_at = match.changed_at = match.ended_at = timezone.now() - ago
    match.seat_states = [
        replace(c, player_id=p.pk, name=p.name) for c, p in zip(match.seat_states, players, strict=True)
    ]
    match.save(force_insert=True)
    for seat, player in zip(seats, players, strict=True):
        seat.pk, seat.match, seat.player, seat.created_at = None, match, player, match.created_at
    Seat.objects.bulk_create(seats)
    columns = ", ".join(f'"{name}"' for name in Entry._fields)
    with connection.cursor() as cursor:
        rows = f"SELECT %s, {columns} FROM games_logrow WHERE match_id = %s"
        cursor.execute(f"INSERT INTO games_logrow (match_id, {columns}) {rows}", [match.id, original_id])


def main() -> None:
    player_count, moves = map(int, sys.argv[1:])
    rng, matches = random.Random(0), moves // MOVES_A_MATCH
    players = Player.objects.bulk_create(Player(name=f"p{n}", handle=f"p{n}") for n in range(player_count))
    with transaction.atomic():
        originals = [really_play(rng.sample(players, 2)).id for _ in range(ORIGINALS)]
        for left in range(matches - ORIGINALS, 0, -1):
            copy(rng.choice(originals), rng.sample(players, 2), SPAN * left / matches)
    while Match.objects.filter(counted=False).exists():
        count(GAME)
    strengths.fit_ladder(GAME)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE" if connection.vendor == "sqlite" else "VACUUM ANALYZE")
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)" if connection.vendor == "sqlite" else "CHECKPOINT")


if __name__ == "__main__":
    main()
