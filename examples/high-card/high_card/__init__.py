"""High Card: a whole game for Cardhall in one module."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, Literal, Self, TypedDict

from cardhall.rules import Event, Options, Result, View
from cardhall.rules.engine import Engine, MatchEnded
from cardhall.rules.events import private
from cardhall.rules.game import SEED_BYTES, rank
from cardhall.rules.options import MAX_MOVES

DECK = range(1, 31)
HAND_SIZE = 5


class HighCardView(TypedDict):
    """`hand` is null for a spectator. `played` is every card so far, in order, and `tricks` is by seat."""

    hand: list[int] | None
    played: list[int]
    tricks: list[int]
    current: int


class HighCardDealt(TypedDict):
    """A seat was dealt these cards. No one else gets this event."""

    type: Literal["hand_dealt"]
    cards: list[int]


class HighCardLaid(TypedDict):
    """A seat laid a card. `taker` is the seat that took the trick, if this card ended it."""

    type: Literal["card_laid"]
    seat: int
    card: int
    taker: int | None


class HighCard(Engine):
    """Everyone gets five cards from a deck numbered 1 to 30, and lays one in turn.

    The highest card takes the trick, and its player leads the next. Most tricks wins.
    """

    slug = "high-card"
    title = "High Card"
    pitch = "Five tricks, and the highest card takes each."
    showcase = ("3", "11", "17", "24", "30")
    min_seats, max_seats = 2, 4
    known_options = (MAX_MOVES,)
    view_type = HighCardView
    event_types = (HighCardDealt, HighCardLaid, MatchEnded)

    stock: bytearray
    played: bytearray
    hands: list[bytearray]
    tricks: list[int]
    current: int

    @classmethod
    def every_action(cls) -> list[str]:
        return sorted(f"play {card}" for card in DECK)

    @classmethod
    def _deal(cls, seats: int, seed: bytes, options: Options) -> tuple[Self, list[Event]]:
        game = cls(seats, seed, options)
        deck = game._shuffled(DECK)
        game.hands = [deck[seat * HAND_SIZE :][:HAND_SIZE] for seat in range(seats)]
        game.stock, game.played, game.tricks, game.current = deck[seats * HAND_SIZE :], bytearray(), [0] * seats, 0
        hands = enumerate(game.hands)
        return game, [private(seat, {"type": "hand_dealt", "cards": sorted(hand)}, None) for seat, hand in hands]

    @property
    def to_act(self) -> list[int]:
        return [] if self.result else [self.current]

    def _find_legal(self, seat: int) -> list[str]:
        return sorted(f"play {card}" for card in self.hands[seat]) if seat == self.current else []

    def _act(self, seat: int, action: str, events: list[Event]) -> None:
        card, taker = int(action.removeprefix("play ")), None
        self.hands[seat].remove(card)
        self.played.append(card)
        self.current = (seat + 1) % self.seats
        if len(self.played) % self.seats == 0:
            trick = self.played[-self.seats :]
            taker = self.current = (self.current + trick.index(max(trick))) % self.seats
            self.tricks[taker] += 1
        events.append({"type": "card_laid", "seat": seat, "card": card, "taker": taker})
        if not any(self.hands):
            self._end("won" if rank(self.tricks).count(1) == 1 else "drawn", events)

    def view(self, seat: int | None) -> View:
        seat = self._seat_of(seat)
        hand = None if seat is None else sorted(self.hands[seat])
        return {"hand": hand, "played": list(self.played), "tricks": self.tricks[:], "current": self.current}

    def standing(self, ending: str) -> Result:
        return Result(rank(self.tricks), self.tricks[:], ending)

    def copy(self) -> Self:
        return self.load(self.save())

    def save(self) -> dict[str, Any]:
        cards = [pile.hex() for pile in (self.stock, self.played, *self.hands)]
        return super().save() | {"cards": cards, "tricks": self.tricks[:], "current": self.current}

    @classmethod
    def load(cls, saved: Mapping[str, Any]) -> Self:
        game = super().load(saved)
        game.stock, game.played, *game.hands = map(bytearray.fromhex, saved["cards"])
        game.tricks, game.current = saved["tricks"][:], saved["current"]
        return game

    @classmethod
    def sample(cls, seat: int, view: View, options: Options, events: Sequence[Event], rng: Random) -> Self:
        """The view holds all that a seat has seen, so the events add nothing."""
        seats = len(view["tricks"])
        game = cls(seats, rng.randbytes(SEED_BYTES), options)
        game.played, game.tricks, game.current = bytearray(view["played"]), view["tricks"][:], view["current"]
        game.stock = bytearray(card for card in DECK if card not in view["played"] + view["hand"])
        rng.shuffle(game.stock)
        done, laid = divmod(len(game.played), seats)
        game.hands = []
        for other in range(seats):
            count = HAND_SIZE - done - ((game.current - other - 1) % seats < laid)
            game.hands.append(bytearray(view["hand"] if other == seat else [game.stock.pop() for _ in range(count)]))
        return game
