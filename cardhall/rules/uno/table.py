"""An UNO table: where the cards are, how they are drawn, and what each seat sees of them."""

from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import Any, ClassVar, Self

from ..engine import Engine
from ..events import Event, private
from ..game import Result, View, rank
from .cards import Face, Side

_SAVED_AS_THEY_ARE = ("round", "dealer", "direction", "current", "phase", "color", "kind", "exposed", "opening")
_get_saved = attrgetter(*_SAVED_AS_THEY_ARE)


class Table(Engine):
    sides: ClassVar[tuple[Side, ...]]  # a round starts on the first

    round: int
    dealer: int
    direction: int
    current: int
    phase: str
    color: str | None
    kind: str | None  # the number or symbol that matches, beside the colour
    exposed: int | None
    pending: int  # the cards owed for a stack, which is 0 without that house rule
    opening: bool  # no card has been played yet this round
    wild_draw: tuple[str | None, int] | None  # open to challenge: the colour it went on, and the cards it left in hand
    side: Side
    scores: list[int]
    hands: list[bytearray]
    draw_pile: bytearray  # both piles have their top card last
    discard: bytearray

    @property
    def top(self) -> Face:
        return self.side.faces[self.discard[-1]]

    def kind_to_match(self) -> str | None:
        return self.top.kind

    def seat_after(self, seat: int) -> int:
        return (seat + self.direction) % self.seats

    def _draw(
        self, seat: int, count: int, reason: str, events: list[Event], until: Callable[[Face], bool] | None = None
    ) -> int:
        """Draw `count` cards, or up to the first that meets `until`. Gives how many there were to draw."""
        hand, faces = self.hands[seat], []
        drawn = 0
        while drawn < count and (self.draw_pile or self._reshuffle(events)):
            card = self.draw_pile.pop()
            face = self.side.faces[card]
            hand.append(card)
            faces.append(face.name)
            drawn += 1
            if until and until(face):
                break
        unseen: dict[str, Any] = {"type": "drew", "seat": seat, "count": drawn, "reason": reason, "faces": None}
        seen = unseen.copy()
        seen["faces"] = faces
        events.append(private(seat, seen, unseen))
        return drawn

    def _reshuffle(self, events: list[Event]) -> bool:
        if len(self.discard) == 1:
            return False
        self.draw_pile = self._shuffled(self.discard[:-1])[::-1]
        del self.discard[:-1]
        events.append({"type": "reshuffled", "count": len(self.draw_pile), "top": self.top.name})
        return True

    @property
    def to_act(self) -> list[int]:
        return [self.current] if self.result is None else []

    def standing(self, ending: str) -> Result:
        return Result(rank(self.scores), self.scores[:], ending)

    def view(self, seat: int | None) -> View:
        seat = self._seat_of(seat)
        return {
            "round": self.round,
            "dealer": self.dealer,
            "direction": self.direction,
            "current": self.current,
            "phase": self.phase,
            "color": self.color,
            "top": self.side.names[self.discard[-1]],
            "draw_count": len(self.draw_pile),
            "discard_count": len(self.discard),
            "exposed": self.exposed,
            "scores": self.scores[:],
            "counts": list(map(len, self.hands)),
            "hand": None if seat is None else self.side.show(self.hands[seat]),
        }

    def read_view(self, view: View) -> None:
        """Set all that a view says, but for the cards."""
        self.round, self.dealer, self.direction = view["round"], view["dealer"], view["direction"]
        self.current, self.phase, self.color = view["current"], view["phase"], view["color"]
        self.exposed, self.scores, self.pending = view["exposed"], list(view["scores"]), view.get("pending", 0)

    def copy(self) -> Self:
        twin = super().copy()
        twin.round, twin.dealer, twin.direction = self.round, self.dealer, self.direction
        twin.current, twin.phase, twin.color, twin.kind = self.current, self.phase, self.color, self.kind
        twin.exposed, twin.opening, twin.wild_draw = self.exposed, self.opening, self.wild_draw
        twin.side, twin.scores, twin.pending = self.side, self.scores.copy(), self.pending
        twin.hands = list(map(bytearray.copy, self.hands))
        twin.draw_pile, twin.discard = self.draw_pile.copy(), self.discard.copy()
        return twin

    def save(self) -> dict[str, Any]:
        saved = super().save()
        saved.update(zip(_SAVED_AS_THEY_ARE, _get_saved(self), strict=True))
        saved["wild_draw"] = self.wild_draw and list(self.wild_draw)
        if self.pending:
            saved["pending"] = self.pending
        saved["side"] = self.sides.index(self.side)
        saved["scores"] = self.scores[:]
        saved["cards"] = [cards.hex() for cards in (self.draw_pile, self.discard, *self.hands)]
        return saved

    @classmethod
    def load(cls, saved: Mapping[str, Any]) -> Self:
        game = super().load(saved)
        for name in _SAVED_AS_THEY_ARE:
            setattr(game, name, saved[name])
        game.wild_draw = saved["wild_draw"] and tuple(saved["wild_draw"])
        game.pending = saved.get("pending", 0)
        game.side = cls.sides[saved["side"]]
        game.scores = saved["scores"][:]
        game.draw_pile, game.discard, *game.hands = map(bytearray.fromhex, saved["cards"])
        return game
