"""Dealing the cards that a seat can't see. The others are taken to play when they can, while that fits the facts."""

from collections.abc import Sequence
from random import Random
from typing import Final, cast

from cardhall.rules import Event, Options, View
from cardhall.rules.uno.candidates import Contradiction
from cardhall.rules.uno.game import Uno
from cardhall.rules.uno.recall import Recall
from cardhall.rules.uno.tracker import UnoTracker

_DOUBT: Final = 0.2  # a seat may draw when it could play, so this share of the deals follows only what is known


class _TrustingRecall(Recall):
    def _plays_if_it_can(self, seat: int) -> bool:
        return seat != self.seat

    def _on_played(self, event: Event, backs: Event | None) -> None:
        """A seat that plays a wild holds the colour that it names. In UNO Flip the backs say more than that."""
        super()._on_played(event, backs)
        hand, masks = self.hands[event["seat"]], self.side.masks
        if event["color"] and hand and event["seat"] != self.seat and len(self.sides) == 1:
            self.candidates.take(hand[:], masks[event["color"]] | masks[None])


class _TrustingTracker(UnoTracker):
    def _start(self, events: Sequence[Event]) -> Recall:
        if not events:  # a plain tracker would start again from the view alone
            raise Contradiction
        return _TrustingRecall(self.game.sides, self.seat, self.options, events, self.view)


class Beliefs:
    """One seat's. Its deals end with their round."""

    def __init__(self, game: type[Uno], seat: int, options: Options) -> None:
        self.known = game.tracker(seat, options | {"target_score": 1, "max_moves": 1000})
        self._fresh = _TrustingTracker(game, seat, self.known.options)
        self._trusting: UnoTracker | None = self._fresh

    def read(self, events: Sequence[Event], view: View) -> None:
        """Take in what the seat has been told since the last call."""
        view = view | {"scores": [1] * len(view["counts"])}  # so that a round worth no points reaches the target too
        self.known = self.known.after(events, view)
        if any(event["type"] == "round_started" for event in events):
            self._trusting = self._fresh
        if self._trusting:
            try:
                self._trusting = self._trusting.after(events, view)
                self._trusting.sample(Random(0))
            except Contradiction:  # a seat has gone against these habits in this round
                self._trusting = None

    def deal(self, rng: Random) -> Uno:
        doubting = rng.random() < _DOUBT
        return cast(Uno, (self.known if doubting else self._trusting or self.known).sample(rng))
