"""The Flip master: a few beats of every play against every other, judged by a network learned from self-play."""

from collections.abc import Sequence
from functools import partial
from typing import Final

from cardhall.bots.search import race, remembered
from cardhall.bots.simple import keen_actions
from cardhall.bots.turn import Turn
from cardhall.rules.flip.cards import PLAYS
from cardhall.rules.flip.game import Flip
from cardhall.rules.flip.table import SEATS

from .. import searcher
from .model import RANK, position_of
from .network import FlipNetwork
from .search import Search

WORK: Final = 1500  # positions judged for one decision
BEATS: Final = 3
PLAYOUTS: Final = 240  # where a call needs the same suit too, which the network doesn't know
_WORK_OF_A_DEAL: Final = 20
_MOST_BEATS: Final = 8
_CARDS_AHEAD: Final = 5
_NOISE: Final = 0.02

network = partial(FlipNetwork.trained, "flip")


def choose(turn: Turn) -> str | None:
    """Beats stand in for a live race too: each seat is as likely as the other to get there first."""
    if turn.options["identical"] != "rank":
        return searcher.choose(turn, PLAYOUTS)
    actions = keen_actions(turn.legal)
    if len(actions) == 1:
        return actions[0]
    by_play = {(RANK[PLAYS[action][0]], PLAYS[action][1]): action for action in actions}
    play_of = {action: play for play, action in by_play.items()}
    tracker, search = Flip.tracker(turn.seat, turn.options).after(remembered(turn), turn.view), Search(network())

    def try_deal(racing: Sequence[str], beats: int = BEATS) -> list[float]:
        game = tracker.sample(turn.rng)
        search.work += _WORK_OF_A_DEAL
        own = [play_of[action] for action in racing]
        return search.values(position_of(game, turn.seat), own, beats)

    if all(len(cards) == 1 for seat in SEATS for cards in tracker.deck(seat)[:_CARDS_AHEAD]):
        # The next cards are known, so the work goes into depth.
        racing = list(play_of)
        for beats in range(BEATS, _MOST_BEATS + 1):
            values = try_deal(racing, beats)
            if search.work > WORK / 3:
                break
        return racing[values.index(max(values))]
    return race(list(play_of), try_deal, lambda: search.work < WORK, _NOISE)
