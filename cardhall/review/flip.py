"""The judge of Flip. It takes a live race to be played in beats, as the master does."""

from collections.abc import Sequence
from typing import Final, cast

from cardhall.bots import Turn
from cardhall.bots.flip import searcher
from cardhall.bots.flip.master import network
from cardhall.bots.flip.master.model import RANK, position_of
from cardhall.bots.flip.master.search import Search
from cardhall.rules import Game, Options
from cardhall.rules.flip.cards import CARDS, JOKER, OPENINGS, PLAYS
from cardhall.rules.flip.game import Flip
from cardhall.stats.elo import pair_score

from .judge import Fault, Judge, Trial, sharpened

_BEATS: Final = 2
# The network expects even players. Of two mixed ones the leader is often the better, so a lead is worth more.
_SHARPNESS: Final = 1.3


class FlipJudge(Judge):
    most_deals = 16
    careful_decisions = 100

    def __init__(self, game: type[Game], seat: int, options: Options) -> None:
        super().__init__(game, seat, options)
        self._tracker = Flip.tracker(seat, options | {"pace": "beats", "max_moves": 1000})

    @classmethod
    def chances(cls, game: Game) -> list[float]:
        table = cast(Flip, game)
        if game.result:
            first = pair_score(*game.result.ranks)
        elif game.options["identical"] == "rank":
            first = 0.5 + (network().value(position_of(table, 0)) - network().value(position_of(table, 1))) / 4
        else:
            first = searcher.chance_by_count(*table.cards_left())
        return sharpened([first, 1 - first], _SHARPNESS)

    @classmethod
    def caveats(cls, game: Game) -> list[str]:
        caveats = []
        if game.is_race(game.options):
            caveats.append("The judge sees which card was played, but not how quickly. Speed is counted as luck.")
        if game.options["identical"] != "rank":
            caveats.append("When a call needs the same suit, the judge only counts cards, and it misses most mistakes.")
        return caveats

    def trial(self, turn: Turn, played: str, careful: bool) -> Trial:
        # Without its `chose`, the other seat's choice is still open, which is all that this seat knew of it.
        self._tracker = self._tracker.after([event for event in self.news(turn) if event["type"] != "chose"], turn.view)
        tracker, search = self._tracker, Search(network())

        def by_network(actions: Sequence[str]) -> list[float]:
            plays = [(RANK[PLAYS[action][0]], PLAYS[action][1]) for action in actions]
            values = search.values(position_of(tracker.sample(turn.rng), self.seat), plays, _BEATS)
            return [(1 + value) / 2 for value in values]

        def by_playing_on(actions: Sequence[str]) -> list[float]:
            dealt = cast(Flip, tracker.sample(turn.rng))
            return [self._after(dealt.copy(), action) for action in actions]

        return by_network if self.options["identical"] == "rank" and "flip" not in turn.legal else by_playing_on

    def _after(self, game: Flip, action: str) -> float:
        if "flip" not in game.legal(self.seat):
            game.apply(self.seat, action)
            return searcher.play_out(self.seat, game)
        # The other seat is taken to call. If this one calls too, the lot decides, and the chance is the mean.
        won, lost = (self._after_call(game, caller) for caller in (self.seat, 1 - self.seat))
        return (won + lost) / 2 if action == "flip" else lost

    def _after_call(self, game: Flip, caller: int) -> float:
        called = game.copy()
        called.options = game.options | {"pace": "live"}
        called.apply(caller, "flip")
        return self.chances(called)[self.seat]

    def explain(self, turn: Turn, played: str, best: str) -> Fault:
        if best == "flip":
            return Fault("missed a call of Flip", "The top cards matched, and whoever doesn't call takes both piles.")
        own, better = _Outlook(turn, played), _Outlook(turn, best)
        if own.brings_call and not better.brings_call:
            return Fault("brought on a bad call", "A call is a toss-up for both piles, and it was not worth the risk.")
        if better.brings_call and not own.brings_call:
            return Fault("avoided a good call", "A call is a toss-up for both piles, and it was worth the risk.")
        if own.card == JOKER != better.card:
            return Fault("played a joker too early", "A joker goes on anything, so keep it for when nothing else fits.")
        if better.follows > own.follows:
            return Fault("left too little to follow with", f"It left {own.follows} to play next, not {better.follows}.")
        if own.gives > better.gives:
            return Fault("opened a play for the other side", f"It let {own.gives} of theirs fit, not {better.gives}.")
        if own.card == better.card:
            return Fault("played on the wrong pile", "The same card on the other pile led to better plays afterwards.")
        return Fault("played the wrong card", "Another card led to better plays afterwards.")


class _Outlook:
    """What a play would leave on the table, if the other seat made none."""

    def __init__(self, turn: Turn, action: str) -> None:
        self.card, pile = PLAYS[action]
        after = OPENINGS[self.card][CARDS[turn.view["tops"][1 - pile]]]
        fitting = [sum(CARDS[name] in after.cards for name in row) for row in turn.view["rows"]]
        self.follows, self.gives = fitting[turn.seat] - (self.card in after.cards), fitting[1 - turn.seat]
        self.brings_call = after.same_rank and turn.options["identical"] == "rank"
