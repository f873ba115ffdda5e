"""A good Flip player's habits: call at once, set up its own next card, leave the other seat nothing, save jokers."""

from collections.abc import Sequence
from typing import Final

from cardhall.rules.flip.cards import CARDS, GOES_ON, JOKER, PLAYS

from ..simple import keen_actions
from ..turn import Turn

_OWN_FOLLOWER = 1.0
_OTHERS_FOLLOWER = -1.0
_JOKER_SPENT = -1.0


def choose(turn: Turn) -> str | None:
    rows = [[CARDS[name] for name in row] for row in turn.view["rows"]]
    tops = [CARDS[name] for name in turn.view["tops"]]
    return by_habit(turn.legal, rows[turn.seat], rows[1 - turn.seat], tops)


def by_habit(legal: list[str], own: Sequence[int], other: Sequence[int], tops: Sequence[int]) -> str:
    actions = keen_actions(legal)
    return actions[0] if len(actions) == 1 else max(actions, key=lambda action: merit(action, own, other, tops))


def merit(action: str, own: Sequence[int], other: Sequence[int], tops: Sequence[int]) -> float:
    card, pile = PLAYS[action]
    fitting = GOES_ON[card] | GOES_ON[tops[1 - pile]]
    own_followers = sum([held in fitting for held in own]) - (card in fitting)
    others_followers = sum([held in fitting for held in other])
    return (
        _OWN_FOLLOWER * own_followers**0.5 + _OTHERS_FOLLOWER * others_followers**0.5 + _JOKER_SPENT * (card == JOKER)
    )
