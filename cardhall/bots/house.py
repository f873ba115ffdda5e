"""The house bots of each game. They keep nothing between turns, so any process can play their next move."""

from dataclasses import dataclass
from typing import Final

from cardhall.rules import get_game

from .flip import searcher as flip_searcher
from .flip import tactician as flip_tactician
from .simple import choose_at_random, choose_eagerly
from .turn import Choose
from .uno import searcher as uno_searcher
from .uno import tactician as uno_tactician


@dataclass(frozen=True, slots=True)
class HouseBot:
    name: str
    description: str
    choose: Choose
    quick: bool
    """Whether it answers at once and from the view alone. If not, it searches, and reads the log."""


_FOR_ANY_GAME: Final = (
    HouseBot("house:random", "Takes any legal action, at random.", choose_at_random, quick=True),
    HouseBot("house:eager", "Plays a card whenever it can, and never misses a call.", choose_eagerly, quick=True),
)


def _skilled(tactician: Choose, searcher: Choose) -> tuple[HouseBot, ...]:
    return (
        HouseBot("house:tactician", "Has a good player's habits, but no memory.", tactician, quick=True),
        HouseBot("house:searcher", "Counts cards, and tries its moves on deals that fit them.", searcher, quick=False),
    )


_UNO: Final = _skilled(uno_tactician.choose, uno_searcher.choose)
_SKILLED: Final = {
    "uno-flip": _UNO,
    "uno-power-grab": _UNO,
    "flip": _skilled(flip_tactician.choose, flip_searcher.choose),
}


def house_bots(game_slug: str) -> dict[str, HouseBot]:
    """A game's house bots by full name, weakest first. Raises BadSetup if there is no such game."""
    return {bot.name: bot for bot in _FOR_ANY_GAME + _SKILLED.get(get_game(game_slug).slug, ())}
