"""Self-play of Flip in beats, looking one beat ahead."""

from random import Random
from typing import Final

from cardhall.bots.flip.master.model import Position, outcomes, plays, position_of
from cardhall.bots.flip.master.network import FlipNetwork
from cardhall.bots.flip.master.search import Search, best_plays
from cardhall.rules.flip.cards import DECK
from cardhall.rules.flip.game import Flip

from .learning import Episode

EXPLORING: Final = 0.03
_HELD: Final = len(DECK) - 2


def play(player: FlipNetwork, lister: FlipNetwork, keen: bool, rng: Random) -> list[Episode]:
    """From just after a call to the next call or the end, with the cards shared between the seats at random.

    The lot that settles a call is worth many plays, so its mean is the payoff: the luck would drown all the rest.
    """
    game, _ = Flip.start(2, rng.randbytes(32), None)
    mine, theirs, first, second = position_of(game, 0)
    left, search = rng.randrange(1, _HELD), Search(player)
    position = (mine + theirs)[:left], (mine + theirs)[left:], first, second
    if plays(position[0], first, second) == plays(position[1], first, second) == [None]:
        return []
    played = []
    while position[0] and position[1] and position[2] != position[3]:
        played.append(position)
        position = _after_a_beat(position, search, rng)
    # Learning each position from both sides keeps the network from favouring one.
    payoff = (player.value(position) - player.value(_turned(position))) / 2
    return [_episode(lister, played, payoff), _episode(lister, list(map(_turned, played)), -payoff)] if played else []


def _turned(position: Position) -> Position:
    return position[1], position[0], position[3], position[2]


def _episode(lister: FlipNetwork, played: list[Position], payoff: float) -> Episode:
    inputs = [lister.total_after_call(len(played[0][0]), len(played[0][1])), *map(lister.total, played)]
    return Episode(inputs, [1] * len(inputs), payoff)


def _after_a_beat(position: Position, search: Search, rng: Random) -> Position:
    own, other = plays(position[0], *position[2:]), plays(*position[1:])
    if len(own) + len(other) == 2 or rng.random() < EXPLORING:
        return rng.choice(outcomes(position, rng.choice(own), rng.choice(other)))
    play, reply = best_plays(search.grid(position, own, beats=1))
    return rng.choice(outcomes(position, own[play], other[reply]))
