"""The master at any table and under any house rules: each action is tried on deals that fit what the seat knows."""

from collections.abc import Sequence
from functools import cache
from typing import Final, cast

from cardhall.bots.search import race, remembered
from cardhall.bots.turn import Turn
from cardhall.rules import Event, get_game
from cardhall.rules.uno.game import Uno

from ..playout import by_habit, next_mover
from ..tactician import Habits
from .bluffs import bluff_rate, challenge_rate, is_guilty
from .cards import IDLE
from .table_network import TableNetwork
from .trust import Beliefs

WORK: Final = 300  # positions judged, after which a decision gets no more deals
# What drawing or passing by choice must gain. Without it, a table of masters could hoard cards for hundreds of moves.
RELUCTANCE: Final = 0.002
_LEANING: Final = 0.001  # the chance that one unit of a habit's merit is taken for, which settles close calls
_NOISE: Final = 0.04
_DEALS_FOR_A_CHALLENGE: Final = 40


def choose(turn: Turn, actions: Sequence[str]) -> str:
    game, events = cast(type[Uno], get_game(turn.game)), remembered(turn)
    beliefs = Beliefs(game, turn.seat, turn.options)
    beliefs.read(events, turn.view)
    search = Search(game, turn.seat, events, turns_ahead(turn))
    if "challenge" in actions:
        deals = [beliefs.deal(turn.rng) for _ in range(_DEALS_FOR_A_CHALLENGE)]
        rate = bluff_rate(deals[0], events)
        weighed = [(dealt, rate if is_guilty(dealt) else 1) for dealt in deals]
        return max(actions, key=lambda action: sum(search.after(dealt, action) * weight for dealt, weight in weighed))

    habits = Habits.at(turn)
    leanings = {action: -RELUCTANCE if action in IDLE else _LEANING * habits.merit(action) for action in actions}

    def try_deal(racing: Sequence[str]) -> list[float]:
        dealt = beliefs.deal(turn.rng)
        return [search.after(dealt, action) + leanings[action] for action in racing]

    return race(actions, try_deal, lambda: search.work < WORK, _NOISE)


def turns_ahead(turn: Turn) -> int:
    """Looking ahead pays in UNO Flip, where the backs nearly name every card. Elsewhere it only adds noise."""
    return int(turn.game == "uno-flip")


def _winner(game: Uno) -> int:
    """Of a deal that has been played to its end."""
    return min(range(game.seats), key=lambda seat: (bool(game.hands[seat]), -game.scores[seat]))


class Search:
    """Tries one seat's actions. The others follow the tactician's habits, until it has had `turns` more turns."""

    def __init__(self, game: type[Uno], seat: int, events: Sequence[Event], turns: int) -> None:
        self.seat, self.work, self._turns = seat, 0, turns
        self._chances = TableNetwork.trained(game.slug).chances
        self._challenge_rate = cache(lambda other: challenge_rate(other, events))

    def after(self, game: Uno, action: str) -> float:
        """The seat's chance of winning the round if it takes this action."""
        return self._after(game, self.seat, action, self._turns)

    def _after(self, game: Uno, mover: int, action: str, turns: int) -> float:
        game = game.copy()
        game.apply(mover, action)
        while game.result is None:
            if game.exposed is not None:
                game.apply(game.seat_after(game.exposed), "catch")
                continue
            if game.phase == "play" and not turns:
                self.work += 1
                return self._chances(game)[self.seat]
            mover = next_mover(game)
            if game.phase == "play" and mover == self.seat == game.current:
                legal = game.legal(mover)
                actions = [each for each in legal if each + " uno" not in legal]
                if len(actions) > 1:
                    return max(self._after(game, mover, each, turns - 1) for each in actions)
                turns -= 1
            action = by_habit(game, mover)
            if action in ("accept", "challenge") and game.phase == "challenge" and mover != self.seat:
                rate = (self._challenge_rate(mover) + 2 * (action == "challenge")) / 3  # its record, and the habit
                challenged, accepted = (self._after(game, mover, each, turns) for each in ("challenge", "accept"))
                return rate * challenged + (1 - rate) * accepted
            game.apply(mover, action)
        self.work += 1
        return _winner(game) == self.seat
