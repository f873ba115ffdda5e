"""A tracker that also takes the other seats to play whenever they can, for as long as that fits what they show."""

from collections.abc import Sequence

from cardhall.rules import Event
from cardhall.rules.uno.candidates import Contradiction
from cardhall.rules.uno.recall import Recall
from cardhall.rules.uno.tracker import UnoTracker


class _TrustingRecall(Recall):
    def _plays_if_it_can(self, seat: int) -> bool:
        return seat != self.seat


class _TrustingTracker(UnoTracker):
    def _start(self, events: Sequence[Event]) -> Recall:
        if not events:  # a plain tracker would start again from the view alone
            raise Contradiction
        return _TrustingRecall(self.game.sides, self.seat, self.options, events, self.view)


def trusting(known: UnoTracker, events: Sequence[Event]) -> UnoTracker:
    """`known` itself, which has read these events, if a seat has drawn or passed by choice in this round."""
    try:
        tracker = _TrustingTracker(known.game, known.seat, known.options).after(events, known.view)
        tracker.masks()
    except Contradiction:
        return known
    return tracker
