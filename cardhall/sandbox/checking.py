"""The check that an upload must pass: a short match of each game, against a house bot."""

from collections.abc import Mapping
from contextlib import closing
from hashlib import sha256
from typing import NamedTuple

from cardhall.bots import house_bots
from cardhall.bots.asking import ask
from cardhall.bots.fuel import FuelSummary, FuelUse
from cardhall.bots.match import BotMatch
from cardhall.bots.runners import FunctionRunner
from cardhall.likeness import Likeness, plays_like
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
    fuel: FuelSummary | None = None
    plays_like: Mapping[str, Likeness] = {}


def check(program: Program) -> Check:
    games, fuel = [], FuelUse()
    games_by_mistake: dict[str, list[str]] = {}
    for slug, game in GAMES.items():
        with closing(SandboxedSeat(program)) as sandboxed:
            if (mistake := _first_mistake(sandboxed, game)) is None:
                games.append(slug)
                fuel = fuel.plus(sandboxed.fuel_so_far)
            else:
                games_by_mistake.setdefault(mistake, []).append(slug)
    problem = "\n\n".join(f"In {', '.join(slugs)}:\n{mistake}" for mistake, slugs in games_by_mistake.items())
    return Check(games, problem, fuel.summary(), plays_like(lambda: SandboxedSeat(program), games))


def _first_mistake(sandboxed: SandboxedSeat, game: type[Game]) -> str | None:
    """The bot has seat 0."""
    table = BotMatch(game, game.min_seats, _SEED, {**game.rated_options, "max_moves": MOVES}, "check")
    opponent = FunctionRunner(house_bots(game.slug)[_OPPONENT].choose)
    while (seat := table.next_to_ask()) is not None:
        action, _, mistake = ask(opponent if seat else sandboxed, table.turn(seat))
        if mistake:
            return mistake.detail
        if action is not None:
            table.move(seat, action, "house" if seat else "player")
    return None
