"""The master in two-seat UNO Flip, where the backs nearly name every card: alpha-beta on deals that fit them."""

from collections.abc import Sequence
from math import inf
from operator import itemgetter
from typing import Final, cast

from cardhall.bots.search import race, remembered
from cardhall.bots.turn import Turn
from cardhall.rules.uno.flip.game import UnoFlip
from cardhall.rules.uno.game import Uno

from .bluffs import is_guilty, should_challenge
from .cards import IDLE, payoff
from .open_model import RELUCTANCE, Piles, Position, moves, piles_of, position_of
from .open_network import BIG_WIN, OpenNetwork
from .trust import Beliefs

WORK: Final = 9000  # positions judged, after which a decision gets no more deals
DEPTH: Final = 4  # a move that passes the turn uses up 2, and one that keeps it 1
WIDTH: Final = 3  # the moves that are followed from a position
CANDIDATES: Final = 5
_DEALS_FOR_CANDIDATES: Final = 6
_WORK_OF_A_TRY: Final = 5
_NOISE: Final = 0.15
_DEALS_FOR_A_CHALLENGE: Final = 40


def choose(turn: Turn, actions: Sequence[str]) -> str:
    events = remembered(turn)
    beliefs = Beliefs(UnoFlip, turn.seat, turn.options)
    beliefs.read(events, turn.view)
    if "challenge" in actions:
        held = [is_guilty(cast(Uno, beliefs.known.sample(turn.rng))) for _ in range(_DEALS_FOR_A_CHALLENGE)]
        return "challenge" if should_challenge(sum(held) / len(held), 1 - turn.seat, events) else "accept"
    search, idling = Search(), RELUCTANCE * len(turn.view["hand"])

    def try_deal(racing: Sequence[str], depth: int = DEPTH) -> list[float]:
        dealt = beliefs.deal(turn.rng)
        return [search.after(dealt, action, depth) - idling * (action in IDLE) for action in racing]

    if len(actions) > CANDIDATES:
        glances = zip(*[try_deal(actions, depth=1) for _ in range(_DEALS_FOR_CANDIDATES)], strict=True)
        totals = dict(zip(actions, map(sum, glances), strict=True))
        actions = sorted(actions, key=totals.__getitem__, reverse=True)[:CANDIDATES]
    return race(actions, try_deal, lambda: search.work < WORK, _NOISE)


class Search:
    def __init__(self) -> None:
        self.work = 0
        self._value = OpenNetwork.trained("uno-flip").value

    def after(self, game: Uno, action: str, depth: int) -> float:
        """What an action is worth to the seat that takes it. The engine plays on until a seat has a whole turn."""
        self.work += _WORK_OF_A_TRY
        seat, game = game.current, game.copy()
        game.apply(seat, action)
        if game.result:
            points = game.scores[seat] - game.scores[1 - seat]
            return payoff(points, BIG_WIN) if points > 0 else -payoff(-points, BIG_WIN)
        if game.phase == "play":
            value = self._best(position_of(game), piles_of(game), depth, -inf, inf)
        elif game.phase == "challenge":
            value = self.after(game, "challenge" if is_guilty(game) else "accept", depth)
        else:
            answers = [each for each in game.legal(game.current) if not each.endswith("uno")]
            value = max(self.after(game, each, depth) for each in answers)
        return value if game.current == seat else -value

    def _best(self, position: Position, piles: Piles, depth: int, floor: float, ceiling: float) -> float:
        """Alpha-beta. Every move is judged at a glance, and the best few are followed."""
        value, choices = self._value, moves(position, piles)
        glances = [(sign * value(after, piles) - cost, cost, sign, after) for _, _, cost, sign, after in choices]
        self.work += len(glances)
        glances.sort(key=itemgetter(0), reverse=True)
        best = -inf
        for worth, cost, sign, after in glances[:WIDTH]:
            if after[0] and after[1]:
                if sign > 0 and depth > 1:
                    worth = self._best(after, piles, depth - 1, floor + cost, ceiling + cost) - cost
                elif sign < 0 and depth > 2:
                    worth = -self._best(after, piles, depth - 2, -ceiling - cost, -floor - cost) - cost
            if worth > best:
                best, floor = worth, max(floor, worth)
                if best >= ceiling:
                    break
        return best
