"""A good Flip player's habits: call at once, set up its own next card, leave the other seat nothing, save jokers."""

from collections.abc import Callable, Sequence
from math import sqrt
from typing import Final, NamedTuple

from cardhall.bots.simple import keen_actions
from cardhall.bots.turn import Turn
from cardhall.rules.flip.cards import CARDS, GOES_ON, JOKER, OPENINGS, PLAYS

_JOKER_SPENT: Final = -0.7
_PILE_TAKEN_FIRST: Final = 0.5
# A call is a toss-up for both piles, which suits the seat that is behind.
_TOSS_UP: Final = 3.0
_CLEAR_LEAD: Final = 5  # cards
_HABIT: Final = 100  # enough to outweigh anything that the tactician cares about


def choose(turn: Turn) -> str | None:
    return Habits.at(turn).best(turn.legal)


class Habits(NamedTuple):
    """One seat's judgement of its plays, from the cards on show."""

    row: Sequence[int]
    other_row: Sequence[int]
    tops: Sequence[int]
    lead: int

    @classmethod
    def at(cls, turn: Turn) -> "Habits":
        view, seat = turn.view, turn.seat
        rows = [[CARDS[name] for name in row] for row in view["rows"]]
        left = [len(row) + count for row, count in zip(rows, view["deck_counts"], strict=True)]
        tops = [CARDS[name] for name in view["tops"]]
        return cls(rows[seat], rows[1 - seat], tops, left[1 - seat] - left[seat])

    def best(self, legal: list[str]) -> str:
        actions = keen_actions(legal)
        return actions[0] if len(actions) == 1 else max(actions, key=self.merit)

    def merit(self, action: str) -> float:
        card, pile = PLAYS[action]
        after = OPENINGS[card][self.tops[1 - pile]]
        own = sum([held in after.cards for held in self.row]) - (card in after.cards)
        others = sum([held in after.cards for held in self.other_row])
        merit = sqrt(own) - sqrt(others) + _JOKER_SPENT * (card == JOKER)
        if not GOES_ON[self.tops[pile]].isdisjoint(self.other_row):
            merit += _PILE_TAKEN_FIRST
        if after.same_rank:
            merit -= _TOSS_UP * max(-1, min(1, self.lead / _CLEAR_LEAD))
        return merit


# Three quick players with habits that the tactician lacks. Each judges as the tactician does, but for its habit.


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
