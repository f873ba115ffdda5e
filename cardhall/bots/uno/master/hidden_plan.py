"""Planning a turn of two-seat UNO or Power Grab: every run of cards that keeps the turn, judged where it ends."""

from functools import cache
from random import Random
from typing import Final

from cardhall.bots.network import output
from cardhall.rules import View
from cardhall.rules.uno.actions import TOWERS, Play
from cardhall.rules.uno.game import FAILED_CHALLENGE_PENALTY, Uno
from cardhall.rules.uno.power_grab.game import GRABS, TOWER_AGAINST

from .cards import cards_in, mask_of, payoff
from .hidden_hand import Odds, Reading
from .hidden_network import HiddenNetwork, Position

BIG_WIN: Final = 120  # points
# What drawing or passing by choice must gain, for each card held. Or two masters would hoard for hundreds of moves.
RELUCTANCE: Final = 0.004
_POINTS_A_CARD: Final = 13
_ALL_TOWERS: Final = 0b1111
_TOWER_BITS: Final = {tower: 1 << place for place, tower in enumerate(TOWERS)}


def position_in(view: View, reading: Reading) -> Position:
    masks, seat, color = reading.masks, reading.seat, view["color"] or reading.masks.side.colors[0]
    towers = [0, 0]
    for tower, holder in view.get("towers", {}).items():
        if holder is not None:
            towers[holder != seat] |= _TOWER_BITS[tower]
    matching = masks.matching(color, masks.side.by_name[view["top"]].kind)
    hand = reading.own(view["hand"])
    return Position(hand, view["counts"][1 - seat], masks.side.colors.index(color), matching, *towers)


def odds_in(position: Position, reading: Reading) -> Odds:
    everything = reading.side.all
    return Odds(reading.hand[: position.their_size], everything & ~reading.discards & ~position.hand or everything)


@cache
def _plays(game: type[Uno], face: str, towers: int) -> list[Play]:
    """The ways to play a face, for a seat that holds these towers."""
    free = {tower for tower, bit in _TOWER_BITS.items() if not towers & bit}
    grabbed = min(GRABS.get(game.faces[face].kind, 0), len(free))
    plays = [play for play in game.plays.values() if play.face.name == face and not play.uno and play.target is None]
    return [play for play in plays if len(play.towers) == grabbed and free.issuperset(play.towers)]


class Plan:
    """The values of one decision. `challenges` is the chance that the other seat challenges a wild draw.

    A big hand has very many runs, so once `turns` positions have been planned, only the next card is looked at.
    """

    def __init__(self, network: HiddenNetwork, odds: Odds, challenges: float, turns: int, rng: Random) -> None:
        self.game, self.network, self.masks = network.game, network, network.masks
        self.odds, self.challenges, self._most_turns, self.rng = odds, challenges, turns, rng
        self._turns: dict[Position, float] = {}
        self._penalties: list[int] = []

    def value(self, position: Position, action: str) -> float:
        if play := self.game.plays.get(action):
            return self.play(position, play)
        match action.split():
            case ["color", name]:
                color = self.masks.side.colors.index(name)
                return self.turn(position._replace(color=color, matching=self.masks.of_color[color]))
            case ["keep", face, *_]:
                return self.rest(_keeping(position, self._card(position, face)))
        return self.rest(position, drawing=action == "draw") - RELUCTANCE * position.hand.bit_count()

    def rest(self, position: Position, drawing: bool = False) -> float:
        """The worth of handing over the turn, or of drawing a card."""
        return output(self.network.total(position, self.odds, drawing))

    def draw(self, position: Position) -> float:
        """The worth of drawing, card by card. It is slower and more exact than `rest`."""
        side, unseen, total = self.masks.side, self.odds.unseen, 0.0
        for face in side.by_name:
            if cards := side.masks[face] & unseen:
                card = 1 << cards.bit_length() - 1
                drawn = position._replace(hand=position.hand | card)
                plays = _plays(self.game, face, drawn.towers) if card & (drawn.matching | self.masks.wilds) else ()
                total += cards.bit_count() * max([self.rest(drawn), *(self.play(drawn, play) for play in plays)])
        return total / unseen.bit_count() - RELUCTANCE * position.hand.bit_count()

    def turn(self, position: Position) -> float:
        """The worth of having the turn."""
        if position not in self._turns:
            drawing = self.rest(position, drawing=True)
            follow = len(self._turns) < self._most_turns
            self._turns[position] = drawing  # it counts towards the limit from now on
            self._turns[position] = max(
                [drawing, *(self.play(position, play, follow) for play in self.plays(position))]
            )
        return self._turns[position]

    def plays(self, position: Position) -> list[Play]:
        names, playable = self.masks.side.names, position.hand & (position.matching | self.masks.wilds)
        faces = dict.fromkeys([names[card] for card in cards_in(playable)])
        return [play for face in faces for play in _plays(self.game, face, position.towers)]

    def play(self, position: Position, play: Play, follow: bool = True) -> float:
        after, again = self.after(position, play)
        if not after.hand:
            return payoff(_POINTS_A_CARD * after.their_size, BIG_WIN)
        if after.towers == _ALL_TOWERS:
            return max(self.rest(_keeping(after, card)) for card in cards_in(after.hand))
        if not (again and follow):
            return self.rest(after)
        if play.face.color:
            return self.turn(after)
        if after.hand & self.masks.of_color[position.color]:
            caught = self._caught_bluffing(after._replace(their_size=position.their_size), play.face.penalty)
            return self.challenges * caught + (1 - self.challenges) * self.turn(after)
        extra = round(self.challenges * FAILED_CHALLENGE_PENALTY)
        return self.turn(after._replace(their_size=after.their_size + extra))

    def after(self, position: Position, play: Play) -> tuple[Position, bool]:
        """The position once any penalty is drawn, and whether this seat goes again."""
        hand, their_size, _, _, towers, their_towers = position
        masks, face, card = self.masks, play.face, self._card(position, play.face.name)
        color = masks.side.colors.index(play.color) if play.color else masks.color[card]
        for tower in (face.icon,) if face.icon else play.towers:
            towers |= _TOWER_BITS[tower]
        blocked = their_towers and face.kind in TOWER_AGAINST and their_towers & _TOWER_BITS[TOWER_AGAINST[face.kind]]
        again = not blocked and bool(face.penalty or masks.go_again >> card & 1)
        matching = masks.matches[card] or masks.of_color[color]
        their_size += face.penalty * again
        return Position(hand ^ 1 << card, their_size, color, matching, towers, their_towers & ~towers), again

    def _card(self, position: Position, face: str) -> int:
        return (position.hand & self.masks.side.masks[face]).bit_length() - 1

    def _caught_bluffing(self, position: Position, penalty: int) -> float:
        if not self._penalties:
            unseen = cards_in(self.odds.unseen)
            self._penalties = [mask_of(self.rng.sample(unseen, min(penalty, len(unseen)))) for _ in range(3)]
        values = [self.rest(position._replace(hand=position.hand | cards)) for cards in self._penalties]
        return sum(values) / len(values)


def _keeping(position: Position, card: int) -> Position:
    return position._replace(hand=1 << card, towers=0)
