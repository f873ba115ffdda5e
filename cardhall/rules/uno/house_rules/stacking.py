"""A penalty may be answered with another, and the first seat that accepts draws them all."""

from cardhall.rules.events import Event
from cardhall.rules.game import View
from cardhall.rules.options import Option

from ..actions import Play
from ..cards import UNTIL_COLOR, Face
from ..game import HouseRule


def stacks(face: Face) -> bool:
    return 0 < face.penalty < UNTIL_COLOR


class Stacking(HouseRule):
    __slots__ = ()

    option = Option(
        "stacking",
        "none",
        "Answer a draw card with another, and the next player owes both.",
        ("none", "same", "higher"),
        label="Stacking",
        choice_labels={"none": "Off", "same": "The same kind of card", "higher": "The same penalty or higher"},
        house_rule=True,
    )

    def view(self, seat: int | None) -> View:
        view = super().view(seat)
        view["pending"] = self.pending
        return view

    def _answers(self) -> list[str]:
        answers = ["accept"] if self.phase == "stack" else super()._answers()
        if self.pending:
            held = (self.side.faces[card] for card in self.hands[self.current])
            answers += self._ways_to_play(self.current, filter(self._adds_to_stack, held))
        return answers

    def _adds_to_stack(self, face: Face) -> bool:
        if self.options["stacking"] == "same":
            return face.kind == self.top.kind
        return stacks(face) and self.fits(face) and face.penalty >= self.top.penalty

    def _take_effect(self, seat: int, play: Play, events: list[Event]) -> None:
        self.wild_draw = None  # one that is answered with a card goes unchallenged
        super()._take_effect(seat, play, events)
        if self.phase == "play":  # a tower blocked the card, if anything is still owed
            self.pending = 0

    def _attack(self, seat: int, face: Face, events: list[Event]) -> None:
        if not stacks(face):
            super()._attack(seat, face, events)
            return
        may_be_challenged = face.is_wild_draw and not self.pending
        self.pending += face.penalty
        events.append({"type": "stacked", "seat": seat, "pending": self.pending})
        if self.hands[seat]:
            self.phase = "challenge" if may_be_challenged else "stack"
        else:
            self._draw_and_lose_turn(self.current, events)
