"""Asking house bots for moves."""

from cardhall.bots import house_bots
from cardhall.bots.turn import turn_at
from cardhall.referee import Referee
from cardhall.rules import tell


def turn_in(game, seat, log=(), number=0):
    return turn_at(Referee(game, 1, [number] * game.seats, []), seat, bytes(32), lambda: log)


def choice(name, game, seat=0, events=(), number=0):
    """What a house bot does at this table, having been told these events."""
    log = [{"events": tell(events, seat)}]
    return house_bots(game.slug)[f"house:{name}"].choose(turn_in(game, seat, log, number))
