"""Self-play of two-seat UNO Flip with open hands, looking one move ahead."""

from random import Random
from typing import Final

from cardhall.bots.uno.master.cards import payoff
from cardhall.bots.uno.master.open_model import moves, piles_of, position_of, reluctance
from cardhall.bots.uno.master.open_network import BIG_WIN, OpenNetwork
from cardhall.rules.uno.flip.game import UnoFlip

from .learning import Episode

EXPLORING: Final = 0.02


def play(player: OpenNetwork, lister: OpenNetwork, keen: bool, rng: Random) -> list[Episode]:
    game, _ = UnoFlip.start(2, rng.randbytes(32), {"target_score": 1, "max_moves": 600})
    episode = Episode([], [])
    while game.result is None:
        seat = game.current
        if game.phase != "play":  # a wild was turned up first
            game.apply(seat, rng.choice(game.legal(seat)))
            continue
        position, piles = position_of(game), piles_of(game)
        episode.inputs.append(lister.total(position, piles))
        episode.signs.append(1 - 2 * seat)
        # A seat can read only the top of the draw pile, so it looks ahead with other cards beneath that.
        piles = [[*pile[:1], *pile[12:24]] if side == position[2] else pile[12:] for side, pile in enumerate(piles)]
        choices = moves(position, piles)
        if keen:
            choices = [move for move in choices if move[0][0] != "draw"] or choices[:-1] or choices
        if len(choices) == 1 or rng.random() < EXPLORING:
            actions = rng.choice(choices)[0]
        else:
            costs = reluctance(position, choices)
            values = [sign * player.value(after, piles) - costs.pop(0) for _, sign, after in choices]
            actions = choices[values.index(max(values))][0]
        for action in actions:
            if action not in game.legal(game.current):  # the round has ended, or a reshuffle brought another card
                break
            game.apply(game.current, action)
    if game.result.ending == "won":
        first, second = game.scores
        episode.payoff = payoff(first, BIG_WIN) if first else -payoff(second, BIG_WIN)
    return [episode]
