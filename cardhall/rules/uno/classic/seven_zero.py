"""A house rule of classic UNO: a 7 swaps hands with a seat, and a 0 passes every hand on."""

from collections.abc import Iterable

from cardhall.rules.events import Event, private
from cardhall.rules.options import Option

from ..actions import Play
from ..cards import Side
from ..game import HouseRule


def swaps(side: Side, seats: int) -> dict[str, Play]:
    """Each play of a 7 that names a seat, by its action."""
    sevens = [face for face in side.by_name.values() if face.kind == "7"]
    plays = [Play(face, None, (), False, target) for face in sevens for target in range(seats)]
    return {str(play): play for play in plays}


class SevenZero(HouseRule):
    option = Option(
        "seven_zero",
        False,
        "A 7 swaps your hand with another player's, and a 0 passes every hand on.",
        label="Seven-zero",
        house_rule=True,
    )

    def _find_legal(self, seat: int) -> list[str]:
        legal = super()._find_legal(seat)
        if len(self.hands[seat]) == 1:  # a last card moves no hands
            return legal
        return [form for action in legal for form in self._forms(seat, action)]

    def _forms(self, seat: int, action: str) -> list[str]:
        play = self.plays.get(action)
        if play is None or play.face.kind not in ("7", "0"):
            return [action]
        if play.uno:
            return []
        return (
            [action] if play.face.kind == "0" else [f"{action} {other}" for other in range(self.seats) if other != seat]
        )

    def _play(self, seat: int, play: Play, events: list[Event]) -> None:
        hands, is_last = self.hands, len(self.hands[seat]) == 1
        super()._play(seat, play, events)
        if play.target is not None:
            hands[seat], hands[play.target] = hands[play.target], hands[seat]
            events.append({"type": "hands_swapped", "seat": seat, "target": play.target})
            self._hands_moved(sorted((seat, play.target)), events)
        elif play.face.kind == "0" and not is_last:
            self.hands = hands[-self.direction :] + hands[: -self.direction]
            events.append({"type": "hands_passed", "direction": self.direction})
            self._hands_moved(range(self.seats), events)

    def _hands_moved(self, seats: Iterable[int], events: list[Event]) -> None:
        self.exposed = None
        for seat in seats:
            received = {"type": "hand_received", "seat": seat, "faces": self.side.show(self.hands[seat])}
            events.append(private(seat, received, None))
