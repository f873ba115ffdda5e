"""Three quick players with habits that the tactician lacks. Each judges as the tactician does, but for its habit."""

from typing import Final

from cardhall.bots.simple import keen_actions
from cardhall.bots.turn import Turn

from .tactician import Habits

# Enough to outweigh anything that the tactician cares about.
_HABIT: Final = 100


def gamble(turn: Turn) -> str:
    """Plays a wild draw card as soon as it has one, whatever else it holds. It never challenges."""
    habits = Habits.at(turn)

    def merit(action: str) -> float:
        play = habits.game.plays.get(action)
        return habits.merit(action) + _HABIT * (bool(play and play.face.is_wild_draw) - (action == "challenge"))

    return max(keen_actions(turn.legal), key=merit)


def spoil(turn: Turn) -> str:
    """Challenges every wild draw card, never bluffs, and sheds its costliest cards first."""
    if "challenge" in turn.legal and "catch" not in turn.legal:
        return "challenge"
    habits = Habits.at(turn)

    def merit(action: str) -> float:
        if (play := habits.game.plays.get(action)) is None:
            return habits.merit(action)
        is_bluff = play.face.is_wild_draw and turn.view["color"] in habits.colors
        return habits.merit(action) + (-_HABIT if is_bluff else play.face.points)

    return max(keen_actions(turn.legal), key=merit)


def hoard(turn: Turn) -> str:
    """Plays its numbers first, and keeps its action cards and wilds for the end of the round."""
    habits = Habits.at(turn)

    def merit(action: str) -> float:
        play = habits.game.plays.get(action)
        return habits.merit(action) + _HABIT * bool(play and play.face.is_number)

    return max(keen_actions(turn.legal), key=merit)
