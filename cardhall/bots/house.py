"""The house bots of each game. They keep nothing between turns, so any process can play their next move."""

from dataclasses import dataclass

from cardhall.rules import get_game

from .simple import choose_at_random, choose_eagerly
from .turn import Choose

MEMORY = 400


@dataclass(frozen=True, slots=True)
class HouseBot:
    name: str
    description: str
    choose: Choose
    quick: bool
    """Whether it answers at once and from the view alone. If not, it searches, and reads the log."""


_RANDOM = HouseBot("house:random", "Takes any legal action, at random.", choose_at_random, quick=True)
_EAGER = HouseBot("house:eager", "Plays a card whenever it can, and never misses a call.", choose_eagerly, quick=True)


def house_bots(game_slug: str) -> dict[str, HouseBot]:
    """A game's house bots by full name, weakest first. Raises BadSetup if there is no such game."""
    get_game(game_slug)
    return {bot.name: bot for bot in (_RANDOM, _EAGER)}
