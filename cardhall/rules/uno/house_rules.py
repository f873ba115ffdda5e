"""The house rules that every UNO game has. `hand_size` needs no class, since it is only a number."""

from ..events import Event
from ..game import View
from ..options import Option
from .actions import Play
from .cards import NO_LIMIT, UNTIL_COLOR, Face
from .game import HouseRule


def stacks(face: Face) -> bool:
    return 0 < face.penalty < UNTIL_COLOR


class Stacking(HouseRule):
    """A penalty may be answered with another, and the first seat that accepts draws them all."""

    option = Option(
        "stacking",
        "none",
        "Answer a draw card with another, and the next player owes both.",
        ("none", "same", "higher"),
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


class DrawUntilPlayable(HouseRule):
    """A `draw` goes on until a card is playable."""

    option = Option(
        "draw_until_playable",
        False,
        "Keep drawing until you get a card that you can play.",
        label="Draw until you can play",
        house_rule=True,
    )

    def _draw_for_turn(self, seat: int, events: list[Event]) -> int:
        return self._draw(seat, NO_LIMIT, "turn", events, until=self.fits)


class ForcePlay(HouseRule):
    """A seat that can play must."""

    option = Option(
        "force_play",
        False,
        "You may draw or pass only when you have nothing to play.",
        label="Play if you can",
        house_rule=True,
    )

    def _find_legal(self, seat: int) -> list[str]:
        legal = super()._find_legal(seat)
        if any(action.startswith("play") for action in legal):
            return [action for action in legal if action not in ("draw", "pass")]
        return legal


class JumpIn(HouseRule):
    """A card that is exactly the top card may be played out of turn."""

    option = Option(
        "jump_in",
        False,
        "Play out of turn with exactly the top card, and play goes on from you.",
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


# An earlier rule wraps the later ones.
HOUSE_RULES: tuple[type[HouseRule], ...] = (Stacking, DrawUntilPlayable, ForcePlay, JumpIn)
FAMILY_RULES = {"stacking": "same", "draw_until_playable": True, "jump_in": True}
