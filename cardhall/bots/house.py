"""The house bots of each game. They keep nothing between turns, so any process can play their next move."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pkgutil import resolve_name
from typing import Final

from cardhall.rules import GAMES, Game, get_game

from .simple import choose_at_random, choose_eagerly
from .turn import Choose


@dataclass(frozen=True, slots=True)
class HouseBot:
    name: str
    description: str
    choose: Choose
    quick: bool
    """Whether it answers at once and from the view alone. If not, it searches, and reads the log."""
    load: Callable[[], object] | None = None
    """Reads its data files ahead of its first move, for a process that will have no disk by then."""


STAND_IN: Final = "house:eager"  # plays on for a seat whose player has left
_FOR_ANY_GAME: Final = (
    HouseBot("house:random", "Takes any legal action, at random.", choose_at_random, quick=True),
    HouseBot("house:eager", "Plays a card whenever it can, and never misses a call.", choose_eagerly, quick=True),
)


def usual_bots(
    gamble: Choose,
    hoard: Choose,
    spoil: Choose,
    tactician: Choose,
    searcher: Choose,
    master: Choose,
    load: Callable[[], object],
) -> tuple[HouseBot, ...]:
    """The first three play unlike the tactician, so that beating all the quick bots takes more than one trick."""
    return (
        HouseBot("house:gambler", "Bluffs every time in UNO, and brings on calls in Flip.", gamble, quick=True),
        HouseBot("house:hoarder", "Keeps its best cards until the end.", hoard, quick=True),
        HouseBot("house:spoiler", "Challenges every time in UNO, and blocks you in Flip.", spoil, quick=True),
        HouseBot("house:tactician", "Has a good player's habits, but no memory.", tactician, quick=True),
        HouseBot("house:searcher", "Counts cards, and tries its moves on deals that fit them.", searcher, quick=False),
        HouseBot("house:master", "Remembers every card, and has learned by playing itself.", master, False, load),
    )


def house_bots(game_slug: str) -> dict[str, HouseBot]:
    """A game's house bots by full name, weakest first. Raises BadSetup if there is no such game."""
    return {bot.name: bot for bot in _bots_of(get_game(game_slug))}


def house_names() -> list[str]:
    return list(dict.fromkeys(name for slug in GAMES for name in house_bots(slug)))


@cache
def _bots_of(game: type[Game]) -> tuple[HouseBot, ...]:
    return (*_FOR_ANY_GAME, *(resolve_name(game.bots_path) if game.bots_path else ()))


def preload() -> None:
    """Load now all that a bot could ask the library for, in every game: for a process that will have no disk."""
    for game in GAMES.values():
        for bot in _bots_of(game):
            if bot.load:
                bot.load()
        if game.observer_path:
            resolve_name(game.observer_path)
