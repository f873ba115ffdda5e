"""The Flip searcher: a few beats of the tactician's habits, on decks whose known cards are where they were put."""

from functools import partial
from math import exp, sqrt
from typing import Final

from cardhall.bots.search import remembered, search
from cardhall.bots.simple import keen_actions
from cardhall.bots.turn import Turn
from cardhall.rules.flip.game import Flip

from .tactician import Habits

PLAYOUTS: Final = 60
HORIZON: Final = 8  # moves


def choose(turn: Turn, playouts: int = PLAYOUTS) -> str | None:
    actions = keen_actions(turn.legal)
    if len(actions) == 1:
        return actions[0]
    # Without its `chose`, the other seat chooses in the playout, by habit and not at random.
    events = [event for event in remembered(turn) if event["type"] != "chose"]
    # Beats stand in for a live race too: each seat is as likely as the other to get there first.
    options = turn.options | {"pace": "beats", "max_moves": HORIZON * 10}
    deal = partial(Flip.tracker(turn.seat, options).after(events, turn.view).sample, turn.rng)
    return search(turn.seat, dict.fromkeys(actions, 0), deal, partial(play_out, turn.seat), playouts)


def play_out(seat: int, game: Flip) -> float:
    """The seat's chance of winning, once both have played on by habit for a while."""
    while game.result is None:
        mover = game.to_act[0]
        legal = game.legal(mover)
        left = game.cards_left()
        if not any(game.choices) and (game.moves > HORIZON or "flip" in legal):
            own, other = left[seat], left[1 - seat]
            if "flip" not in legal:
                return chance_by_count(own, other)
            # Both will call, and a coin decides. Its mean is known, so it needn't be tossed.
            piles = sum(map(len, game.piles))
            return (chance_by_count(own + piles, other) + chance_by_count(own, other + piles)) / 2
        tops = (game.piles[0][-1], game.piles[1][-1])
        habits = Habits(game.rows[mover], game.rows[1 - mover], tops, left[1 - mover] - left[mover])
        game.apply(mover, habits.best(legal))
    return 0.5 if game.result.ending == "drawn" else game.result.ranks[seat] == 1


def chance_by_count(own: int, other: int) -> float:
    """A lead counts for more as the cards run out."""
    return 1 / (1 + exp((own - other) / sqrt(own + other)))
