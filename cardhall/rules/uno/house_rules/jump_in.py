"""A card that is exactly the top card may be played out of turn."""

from cardhall.rules.events import Event
from cardhall.rules.options import Option

from ..actions import Play
from ..game import HouseRule


class JumpIn(HouseRule):
    __slots__ = ()

    option = Option(
        "jump_in",
        False,
        "Play out of turn with exactly the top card, and play goes on from you.",
        label="Jump in",
        house_rule=True,
    )

    @property
    def open_to_jump_in(self) -> bool:
        return self.phase == "play" and bool(self.top.color)

    def _find_legal(self, seat: int) -> list[str]:
        legal, top = super()._find_legal(seat), self.top
        holds_it = top.code in self.hands[seat].translate(self.side.codes)
        if holds_it and seat != self.current and self.open_to_jump_in:
            return sorted(legal + self._ways_to_play(seat, [top]))
        return legal

    def _play(self, seat: int, play: Play, events: list[Event]) -> None:
        if seat != self.current:
            events.append({"type": "jumped_in", "seat": seat})
        super()._play(seat, play, events)
