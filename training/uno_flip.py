"""Self-play of two-seat UNO Flip with open hands, looking one move ahead."""

from random import Random
from typing import Final

from cardhall.bots.uno.master.cards import SPECIAL, WILD, WILD_DRAW, payoff
from cardhall.bots.uno.master.open_model import SIDES, Move, Position, moves, piles_of, position_of
from cardhall.bots.uno.master.open_network import BIG_WIN, OpenNetwork
from cardhall.rules.uno.flip.game import UnoFlip

from .learning import Episode

EXPLORING: Final = 0.02


def actions_of(position: Position, move: Move) -> tuple[str, ...]:
    """The engine's actions for one of the model's moves."""
    drew, card, _, _, after = move
    if card is None:
        return "draw", "pass"
    masks, then = SIDES[position[2]], SIDES[after[2]]
    role, play, color = masks.role[card], f"play {masks.side.names[card]}", then.side.colors[after[3]]
    actions = ["draw"] if drew else []
    actions.append(f"{play} {color}" if role in (WILD, WILD_DRAW) else play)
    if role == WILD_DRAW:
        actions.append("accept")
    elif role == SPECIAL and then.color[position[5]] < 0:
        actions.append(f"color {color}")
    return tuple(actions)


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
            choices = [move for move in choices if not move[0]] or choices[:-1] or choices
        if len(choices) == 1 or rng.random() < EXPLORING:
            move = rng.choice(choices)
        else:
            values = [sign * player.value(after, piles) - cost for _, _, cost, sign, after in choices]
            move = choices[values.index(max(values))]
        for action in actions_of(position, move):
            if action not in game.legal(game.current):  # the round has ended, or a reshuffle brought another card
                break
            game.apply(game.current, action)
    if game.result.ending == "won":
        first, second = game.scores
        episode.payoff = payoff(first, BIG_WIN) if first else -payoff(second, BIG_WIN)
    return [episode]
