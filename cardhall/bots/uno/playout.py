"""Playing on in a dealt game, with every seat following the tactician's habits."""

from cardhall.bots.simple import keen_actions
from cardhall.rules.uno.game import Uno

from .tactician import Habits


def next_mover(game: Uno) -> int:
    """A seat that can jump in is taken to do so."""
    if game.options["jump_in"]:
        return next((seat for seat in range(game.seats) if seat != game.current and game.legal(seat)), game.current)
    return game.current


def by_habit(game: Uno, seat: int) -> str:
    actions = keen_actions(game.legal(seat))
    if len(actions) == 1:
        return actions[0]
    return max(actions, key=Habits(type(game), seat, game.view(seat), game.options).merit)
