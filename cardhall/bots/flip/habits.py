"""Three quick players with habits that the tactician lacks. Each judges as the tactician does, but for its habit."""

from collections.abc import Callable
from typing import Final

from cardhall.bots.simple import keen_actions
from cardhall.bots.turn import Turn
from cardhall.rules.flip.cards import JOKER, OPENINGS, PLAYS

from .tactician import Habits

# Enough to outweigh anything that the tactician cares about.
_HABIT: Final = 100


def gamble(turn: Turn) -> str:
    """Brings on a call whenever it can, even when it is ahead."""
    return _best(turn, lambda habits, card, top: OPENINGS[card][top].same_rank)


def spoil(turn: Turn) -> str:
    """Leaves the other seat as few plays as it can, whatever that leaves for itself."""
    return _best(turn, lambda habits, card, top: -sum(held in OPENINGS[card][top].cards for held in habits.other_row))


def hoard(turn: Turn) -> str:
    """Keeps a joker for as long as it can, and never brings on a call if it can help it."""
    return _best(turn, lambda habits, card, top: -2 * (card == JOKER) - OPENINGS[card][top].same_rank)


def _best(turn: Turn, habit: Callable[[Habits, int, int], float]) -> str:
    """`habit` is given the card to play, and the top of the other pile."""
    actions, habits = keen_actions(turn.legal), Habits.at(turn)

    def merit(action: str) -> float:
        card, pile = PLAYS[action]
        return habits.merit(action) + _HABIT * habit(habits, card, habits.tops[1 - pile])

    return actions[0] if len(actions) == 1 else max(actions, key=merit)
