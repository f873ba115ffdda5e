"""The check that an upload must pass: a short match of each game, against a house bot."""

from hashlib import sha256
from typing import NamedTuple

from cardhall.bots import house_bots
from cardhall.bots.messages import message_at
from cardhall.bots.order import next_to_ask
from cardhall.bots.turn import turn_at
from cardhall.referee import Referee
from cardhall.rules import GAMES, Game

from .programs import Program
from .seats import SandboxedSeat

MOVES = 60
_OPPONENT = "house:eager"
_SEED = sha256(b"check").digest()


class Check(NamedTuple):
    games: list[str]
    """Those that it got through with no mistake. With none, the upload is rejected."""
    problem: str
    """What went wrong in the others."""


def check(program: Program) -> Check:
    mistakes = {slug: _first_mistake(program, game) for slug, game in GAMES.items()}
    games_by_mistake: dict[str, list[str]] = {}
    for slug, mistake in mistakes.items():
        if mistake is not None:
            games_by_mistake.setdefault(mistake, []).append(slug)
    return Check(
        [slug for slug, mistake in mistakes.items() if mistake is None],
        "\n\n".join(f"In {', '.join(slugs)}:\n{mistake}" for mistake, slugs in games_by_mistake.items()),
    )


def _first_mistake(program: Program, game: type[Game]) -> str | None:
    """The bot has seat 0."""
    referee, dealt = Referee.deal(game, game.min_seats, _SEED, {**game.rated_options, "max_moves": MOVES})
    opponent, unsent, seats = house_bots(game.slug)[_OPPONENT], [dealt], range(game.min_seats)
    passed: set[int] = set()
    with SandboxedSeat(program) as sandboxed:
        while (seat := next_to_ask(referee, _SEED, seats, passed)) is not None:
            if seat == 0:
                reply = sandboxed.ask(message_at(referee, seat, _SEED, "check", unsent))
                if reply.mistake:
                    return reply.detail
                action, unsent = reply.action, []
            else:
                action = opponent.choose(turn_at(referee, seat, _SEED, tuple))
            if action is None:
                passed.add(seat)
            else:
                unsent.append(referee.move(seat, action, "house" if seat else "player"))
                passed.clear()
    return None
