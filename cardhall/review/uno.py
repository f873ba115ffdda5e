"""The judge of the UNO games. It uses the master's table network, which knows every table and house rule."""

from collections.abc import Sequence
from typing import Final, cast

from cardhall.bots import Turn
from cardhall.bots.search import remembered
from cardhall.bots.uno.master.bluffs import is_guilty
from cardhall.bots.uno.master.table_network import TableNetwork
from cardhall.bots.uno.master.table_search import Search, turns_ahead
from cardhall.bots.uno.master.trust import Beliefs
from cardhall.bots.uno.playout import by_habit
from cardhall.bots.uno.tells import guilt_rate
from cardhall.rules import Game, Options
from cardhall.rules.uno.game import Uno

from . import uno_faults
from .judge import Fault, Judge, Trial, sharpened

# Until challenges show how readily a seat bluffs, an answer to its wild draw gets the benefit of the doubt.
_BLUFFS_AT_MOST: Final = 0.6
_BLUFFS_AT_LEAST: Final = 0.03
_DEALS_FOR_A_CHALLENGE: Final = 150
# At bigger tables of mixed players, classic UNO's network underrates the leader.
_CLASSIC_SHARPNESS: Final = 1.15
_CROWDED: Final = 5  # seats


class UnoJudge(Judge):
    most_deals = 96
    careful_decisions = 30

    def __init__(self, game: type[Game], seat: int, options: Options) -> None:
        super().__init__(game, seat, options)
        self._rules = cast(type[Uno], game)
        self._beliefs = Beliefs(self._rules, seat, options)
        if len(self._rules.sides) > 1:  # a careful look takes several times as long in UNO Flip
            self.careful_decisions //= 2

    @classmethod
    def chances(cls, game: Game) -> list[float]:
        """The network knows only the start of a turn, so a turn that is under way is finished by habit."""
        table = cast(Uno, game.copy())
        table.result, table.options = None, table.options | {"max_moves": table.moves + 1000}
        while table.phase != "play":
            for event in table.apply(table.current, by_habit(table, table.current)):
                if event["type"] == "round_ended":
                    return [float(seat == event["seat"]) for seat in range(table.seats)]
        sharpness = _CLASSIC_SHARPNESS if table.slug == "uno" and table.seats > 2 else 1
        return sharpened(TableNetwork.trained(table.slug).chances(table), sharpness)

    @classmethod
    def caveats(cls, game: Game) -> list[str]:
        caveats = []
        if game.seats >= _CROWDED:
            caveats.append("At a table this big, one move changes little. The judge finds only the plainest mistakes.")
        elif game.seats > 2:
            caveats.append("With more than two seats the judge is less sure. Take its chances as rough.")
        rules = cast(Uno, game).house_rules
        if any(game.options[rule.option.name] != rule.option.default for rule in rules):
            caveats.append("The judge has had less practice with house rules, so take its chances as rough.")
        if game.options["jump_in"]:
            caveats.append("It takes every player to jump in at once, and it can't see a chance that was let go.")
        if game.options["target_score"] > 1:
            caveats.append("It plays to win each round, and gives no credit for shedding points.")
        return caveats

    def trial(self, turn: Turn, played: str, careful: bool) -> Trial:
        beliefs, events, rng = self._beliefs, remembered(turn), turn.rng
        beliefs.read(self.news(turn), turn.view)
        search = Search(self._rules, self.seat, events, turns_ahead(turn) if careful else 0)
        deals: list[Uno] = []
        if "challenge" in turn.legal:
            player = (self.seat - turn.view["direction"]) % len(turn.view["counts"])
            rate = guilt_rate(player, events, _BLUFFS_AT_MOST if played == "challenge" else _BLUFFS_AT_LEAST)
            deals = [beliefs.deal(rng) for _ in range(_DEALS_FOR_A_CHALLENGE)]
            deals = rng.choices(deals, [rate if is_guilty(dealt) else 1 for dealt in deals], k=2 * self.most_deals)

        def try_deal(actions: Sequence[str]) -> list[float]:
            dealt = deals.pop() if deals else beliefs.deal(rng)
            return [search.after(dealt, action) for action in actions]

        return try_deal

    def explain(self, turn: Turn, played: str, best: str) -> Fault:
        return uno_faults.explain(turn, played, best)
