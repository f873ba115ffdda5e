"""The rules that all UNO games share: rounds, turns, action cards, challenges and calls."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any, ClassVar, Final, Self, cast

from ..additions import Addition
from ..events import Event, private
from ..game import View
from ..options import MAX_MOVES, Option, Options
from .actions import Play, PlayTable, respell
from .cards import UNTIL_COLOR, Face
from .table import Table
from .tracker import UnoTracker

CAUGHT_PENALTY: Final = 2
FAILED_CHALLENGE_PENALTY: Final = 2
_ONE_WORD: Final = ("draw", "pass", "accept", "catch", "challenge", "uno")


class Uno(Table):
    min_seats = 2
    max_seats = 10
    has_rounds = True
    known_options: ClassVar[tuple[Option, ...]] = (
        Option(
            "target_score",
            500,
            "The first seat to reach this total wins; 1 plays one round.",
            least=1,
            most=10**6,
            label="Points to win",
        ),
        Option("reverse_skips", True, "With two seats, the player of a Reverse goes again.", label="Reverse skips"),
        MAX_MOVES,
        Option(
            "hand_size",
            7,
            "How many cards are dealt to each seat.",
            least=3,
            most=10,
            label="Cards dealt",
            house_rule=True,
        ),
    )
    additions: ClassVar[tuple[Addition, ...]] = (
        Addition(
            1,
            options=("hand_size", "draw_until_playable", "force_play", "stacking", "jump_in"),
            event_fields={"challenged": ("color",)},
        ),
    )
    bots_path = "cardhall.bots.uno:BOTS"
    observer_path = "cardhall.rules.uno.observer:UnoObserver"
    secrets_path = "cardhall.conformance.uno:UnoSecrets"
    judge_path = "cardhall.review.uno:UnoJudge"
    words_path = "cardhall.rules.uno.words:UnoWords"

    plays: ClassVar[Mapping[str, Play]]
    faces: ClassVar[Mapping[str, Face]]
    house_rules: ClassVar[tuple[type["HouseRule"], ...]] = ()  # that a match may turn on

    @classmethod
    def _new(cls, seats: int, seed: bytes, options: Options) -> Self:
        """A match's class is the game's, under the house rules that are on. So a rule that is off costs nothing."""
        printed = cls.__bases__[-1] if issubclass(cls, HouseRule) else cls
        chosen = [rule for rule in cls.house_rules if options[rule.option.name] != rule.option.default]
        return cast(Self, (_under(printed, *chosen) if chosen else printed)(seats, seed, options))

    @classmethod
    def every_action(cls) -> list[str]:
        colors = [f"color {color}" for side in cls.sides for color in side.colors]
        return sorted([*cls.plays, *colors, *_ONE_WORD])

    @classmethod
    def canonical(cls, typed: str) -> str:
        return typed if typed in cls.plays or typed in _ONE_WORD else respell(typed, cls.faces)

    @classmethod
    def seats_in(cls, view: View) -> int:
        return len(view["counts"])

    # Rounds

    @classmethod
    def _deal(cls, seats: int, seed: bytes, options: Options) -> tuple[Self, list[Event]]:
        game = cls._new(seats, seed, options)
        game.round, game.scores = 0, [0] * seats
        events: list[Event] = []
        game._start_round(game._cut_for_dealer(), events)
        return game, events

    def _cut_for_dealer(self) -> int:
        numbers = [self.sides[0].faces[card].number for card in self._shuffled(self.sides[0].deck)]
        tied = list(range(self.seats))
        while 1 < len(tied) <= len(numbers):
            cut, numbers = numbers[: len(tied)], numbers[len(tied) :]
            tied = [seat for seat, number in zip(tied, cut, strict=True) if number == max(cut)]
        return tied[0]

    def _start_round(self, dealer: int, events: list[Event]) -> None:
        self.round += 1
        self.dealer, self.direction, self.side = dealer, 1, self.sides[0]
        self.current = first = self.seat_after(dealer)
        self.phase, self.opening, self.exposed, self.wild_draw, self.pending = "play", True, None, None, 0
        events.append({"type": "round_started", "round": self.round, "dealer": dealer})

        deck, seats = self._shuffled(self.side.deck), self.seats
        dealt = seats * self.options["hand_size"]
        self.hands = [deck[(seat - first) % seats : dealt : seats] for seat in range(seats)]
        for seat, hand in enumerate(self.hands):
            unseen = {"type": "dealt", "seat": seat, "count": len(hand), "faces": None}
            events.append(private(seat, {**unseen, "faces": self.side.show(hand)}, unseen))

        pile = self.draw_pile = deck[dealt:][::-1]
        while self.side.faces[pile[-1]].is_wild_draw:
            pile.insert(0, pile.pop())
        self.discard = bytearray([pile.pop()])
        events.append({"type": "opened", "face": self.top.name})
        self._open(self.top, events)

    def _open(self, face: Face, events: list[Event]) -> None:
        """What the card that starts the discard pile does to the first seat."""
        self.color, self.kind = face.color, self.kind_to_match()
        if face.color is None:
            self.phase = "color"
        elif face.penalty:
            self._draw_and_lose_turn(self.current, events)
        elif face.kind == "skip":
            self._skip(self.current, events)
        elif face.kind == "reverse":
            self._reverse(events)
            self.current = self.dealer

    def _end_round(self, winner: int, events: list[Event]) -> None:
        points = sum(self.side.worth(hand) for seat, hand in enumerate(self.hands) if seat != winner)
        self.scores[winner] += points
        events.append(
            {
                "type": "round_ended",
                "round": self.round,
                "seat": winner,
                "went_out": not self.hands[winner],
                "points": points,
                "scores": self.scores[:],
                "hands": [self.side.show(hand) for hand in self.hands],
            }
        )
        if self.scores[winner] >= self.options["target_score"]:
            self._end("won", events)
        else:
            self._start_round((self.dealer + 1) % self.seats, events)

    # What a seat may do

    def _find_legal(self, seat: int) -> list[str]:
        phase = self.phase
        if seat != self.current:
            legal: list[str] = []
        elif phase == "drawn" and self.hands[seat][-1] in self.side.unplayable[self.color][self.kind]:
            legal = ["pass"]
        elif phase == "play" or phase == "drawn":
            hand, side = self.hands[seat], self.side
            cards, legal = (hand, ["draw"]) if phase == "play" else (hand[-1:], ["pass"])
            # One pass drops the cards that can't be played, and turns the rest into their faces' codes.
            if faces := cards.translate(side.codes, side.unplayable[self.color][self.kind]):
                table = self._play_table(seat)
                for face in set(faces):
                    legal += table[face]
                if len(hand) == 2:
                    legal += [f"{play} uno" for play in legal[1:]]
        else:
            legal = self._answers()
        if self.exposed is not None:
            legal.append("uno" if seat == self.exposed else "catch")
        legal.sort()
        return legal

    def _answers(self) -> list[str]:
        """The actions of a phase in which no card is played."""
        if self.phase == "challenge":
            return ["accept", "challenge"]
        return [f"color {color}" for color in self.side.colors]

    @abstractmethod
    def _play_table(self, seat: int) -> PlayTable:
        """The ways in which a seat can play each face."""

    def _ways_to_play(self, seat: int, faces: Iterable[Face]) -> list[str]:
        """The actions that play these faces. `_find_legal` does the same inline, for speed."""
        table = self._play_table(seat)
        plays = [play for face in set(faces) for play in table[face.code]]
        return plays + [f"{play} uno" for play in plays] if len(self.hands[seat]) == 2 else plays

    def fits(self, face: Face) -> bool:
        """Whether a face is playable on the discard pile."""
        return face.color in (None, self.color) or face.kind == self.kind

    @classmethod
    def default_move(cls, view: View, legal: Sequence[str]) -> str:
        """`accept`, `draw` and `pass` each come first in their phases, in ASCII order."""
        return min(action for action in legal if action not in ("catch", "uno"))

    # What it does

    def _act(self, seat: int, action: str, events: list[Event]) -> None:
        exposed, self.exposed = self.exposed, None
        if action == "draw":
            if self._draw_for_turn(seat, events):
                self.phase = "drawn"
            else:
                self._end_blocked_round(seat, events)
        elif action == "pass":
            events.append({"type": "passed", "seat": seat})
            self.phase, self.current = "play", (seat + self.direction) % self.seats
        elif play := self.plays.get(action):
            self._play(seat, play, events)
        elif action == "uno":
            events.append({"type": "uno_called", "seat": seat, "late": True})
        elif action == "catch" and exposed is not None:
            events.append({"type": "caught", "seat": seat, "target": exposed})
            self._draw(exposed, CAUGHT_PENALTY, "caught", events)
        elif self.phase == "color":
            self.exposed = exposed
            self._name_color(seat, action.removeprefix("color "), events)
        else:
            self._answer(seat, action, events)

    def _draw_for_turn(self, seat: int, events: list[Event]) -> int:
        """Half of all moves are this one, so it does without the loop of `_draw`."""
        if not self.draw_pile:
            return self._draw(seat, 1, "turn", events)
        card = self.draw_pile.pop()
        self.hands[seat].append(card)
        seen = {"type": "drew", "seat": seat, "count": 1, "reason": "turn", "faces": [self.side.names[card]]}
        unseen = seen.copy()
        unseen["faces"] = None
        events.append(private(seat, seen, unseen))
        return 1

    def _end_blocked_round(self, drawer: int, events: list[Event]) -> None:
        """There was no card to draw, so the cheapest hand scores."""
        self.exposed = None
        in_order = [(drawer + step * self.direction) % self.seats for step in range(self.seats)]
        self._end_round(min(in_order, key=lambda seat: self.side.worth(self.hands[seat])), events)

    def _name_color(self, seat: int, color: str, events: list[Event]) -> None:
        events.append({"type": "color_named", "seat": seat, "color": color})
        self.phase, self.color = "play", color
        if not self.opening:
            self.current = self.seat_after(seat)

    def _play(self, seat: int, play: Play, events: list[Event]) -> None:
        face, hand, color_before = play.face, self.hands[seat], self.color
        # Of two cards with one face, the one that has been held longer goes.
        self.discard.append(hand.pop(-1 if self.phase == "drawn" else hand.translate(self.side.codes).index(face.code)))
        events.append({"type": "played", "seat": seat, "face": face.name, "color": play.color})
        if len(hand) == 1:
            self._down_to_one(seat, play.uno, events)
        self.color, self.kind = play.color or face.color, face.kind
        self.phase, self.opening, self.current = "play", False, (seat + self.direction) % self.seats
        if face.icon or not face.number:
            self._take_effect(seat, play, events)
        if not hand:
            self.phase, self.current = "play", seat
            self._end_round(seat, events)
        elif self.phase == "challenge":
            self.wild_draw = (color_before, len(hand))

    def _down_to_one(self, seat: int, called: bool, events: list[Event]) -> None:
        if called:
            events.append({"type": "uno_called", "seat": seat, "late": False})
        else:
            self.exposed = seat

    def _take_effect(self, seat: int, play: Play, events: list[Event]) -> None:
        """What the card just played does. The turn has passed to the next seat already."""
        face, victim = play.face, self.current
        if face.penalty:
            self._attack(seat, face, events)
        elif face.kind == "skip":
            self._skip(victim, events)
        elif face.kind == "reverse":
            self._reverse(events)
            self.current = self.seat_after(seat)
            if self.seats == 2 and self.options["reverse_skips"]:
                self._skip(victim, events)

    def _attack(self, seat: int, face: Face, events: list[Event]) -> None:
        """What a card with a penalty does to the next seat."""
        if face.color is None and self.hands[seat]:
            self.phase = "challenge"
        else:
            self._draw_and_lose_turn(self.current, events)

    def _draw_and_lose_turn(self, seat: int, events: list[Event]) -> None:
        self._penalize(seat, "penalty", events)
        self._skip(seat, events)

    def _skip(self, seat: int, events: list[Event]) -> None:
        events.append({"type": "skipped", "seat": seat})
        self.current = self.seat_after(seat)

    def _reverse(self, events: list[Event]) -> None:
        self.direction = -self.direction
        events.append({"type": "reversed", "direction": self.direction})

    def _penalize(self, seat: int, reason: str, events: list[Event]) -> None:
        """Make a seat draw what is owed: the stack, or else the top card's penalty."""
        penalty, self.pending = self.pending or self.top.penalty, 0
        until = (lambda face: face.color == self.color) if penalty == UNTIL_COLOR else None
        self._draw(seat, penalty, reason, events, until)

    def _answer(self, seat: int, answer: str, events: list[Event]) -> None:
        """Accept a penalty, or challenge a wild draw."""
        self.phase, wild_draw, self.wild_draw = "play", self.wild_draw, None
        if answer == "accept":
            events.append({"type": "accepted", "seat": seat})
            self._draw_and_lose_turn(seat, events)
            return
        assert wild_draw is not None
        color_before, held = wild_draw
        player = (seat - self.direction) % self.seats
        hand = self.hands[player][:held]  # without any cards that a catch has added since
        guilty = any(self.side.faces[card].color == color_before for card in hand)
        events.append({"type": "challenged", "seat": seat, "target": player, "guilty": guilty, "color": color_before})
        shown = {"type": "hand_shown", "seat": player, "to": seat, "faces": self.side.show(hand)}
        events.append(private(seat, shown, None))
        if guilty:
            self._penalize(player, "challenge", events)
        else:
            self._penalize(seat, "penalty", events)
            self._draw(seat, FAILED_CHALLENGE_PENALTY, "challenge", events)
            self._skip(seat, events)

    # Guessing at what a seat can't see

    @classmethod
    def tracker(cls, seat: int, options: Options) -> UnoTracker:
        return UnoTracker(cls, seat, options)


class HouseRule(Uno):
    """One house rule: the methods that it changes, and the option that turns it on. `Uno._new` mixes it in."""

    option: ClassVar[Option]

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle finds a class by name, and a mix of rules has none."""
        return cast(type[Uno], type(self).__bases__[-1]).load, (self.save(),)


@cache
def _under(game: type, *rules: type[HouseRule]) -> type:
    return type(game.__name__, (*rules, game), {})
