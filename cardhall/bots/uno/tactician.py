"""A good UNO player's habits. Each play gets a merit, in rough units of one card, and the best is made."""

from collections.abc import Callable
from typing import Final, cast

from cardhall.bots.simple import keen_actions
from cardhall.bots.turn import Turn
from cardhall.rules import Options, View, get_game
from cardhall.rules.uno.actions import TOWERS, Play
from cardhall.rules.uno.cards import Face
from cardhall.rules.uno.game import Uno
from cardhall.rules.uno.power_grab.game import TOWER_AGAINST

SHORT_HAND: Final = 2
# With this many cards left, the player of a wild draw probably held the colour, and a challenge pays.
SUSPECT_HAND: Final = 4

_CARD_TO_FOLLOW: Final = 0.5
_POINT_SHED: Final = 0.01
_WILD_SPENT: Final = -4
_RISKY_BLUFF: Final = -4
_ATTACK: Final = 0.5
_ATTACK_ON_SHORT_HAND: Final = 1.5
_ATTACK_BLOCKED: Final = -1
_TOWER: Final = 0.5
_THREAT_FLIPPED_UP: Final = -0.5
_STACK_PASSED_ON: Final = 10
_CARD_SWAPPED_AWAY: Final = 2
_WORSE_THAN_DRAWING: Final = -5
_HABIT: Final = 100  # enough to outweigh anything that the tactician cares about


def choose(turn: Turn) -> str | None:
    actions = keen_actions(turn.legal)
    if len(actions) == 1 and not turn.options.get("seven_zero"):
        return actions[0]
    habits = Habits.at(turn)
    best = max(actions, key=habits.merit)
    if habits.swap_merit(best) < _WORSE_THAN_DRAWING:
        return next((idle for idle in ("draw", "pass") if idle in turn.legal), best if turn.due else None)
    return best


class Habits:
    """One seat's judgement of its actions, from its view alone."""

    def __init__(self, game: type[Uno], seat: int, view: View, options: Options) -> None:
        self.game, self.seat, self.view = game, seat, view
        self.hand = [game.faces[name] for name in view["hand"]]
        self.colors = [face.color for face in self.hand]
        self.counts: list[int] = view["counts"]
        self.next: int = (seat + view["direction"]) % len(self.counts)
        self.previous: int = (seat - view["direction"]) % len(self.counts)
        self.towers: dict[str, int | None] = view.get("towers", {})
        self.reverse_skips = len(self.counts) == 2 and options["reverse_skips"]
        self.seven_zero = options.get("seven_zero", False)

    @classmethod
    def at(cls, turn: Turn) -> "Habits":
        return cls(cast(type[Uno], get_game(turn.game)), turn.seat, turn.view, turn.options)

    def merit(self, action: str) -> float:
        if action in self.game.plays:
            passed_on = _STACK_PASSED_ON if self.view.get("pending") else 0
            return self._play(self.game.plays[action]) + self.swap_merit(action) + passed_on
        match action.split():
            case ["color", color]:
                return self.colors.count(color)
            case ["keep", face, *_]:
                return self._keep(self.game.faces[face])
            case ["challenge"]:
                return 1 if self.counts[self.previous] >= SUSPECT_HAND else -1
        return 0

    def swap_merit(self, action: str) -> float:
        """Under seven-zero, the worth of the hand that an action brings, against the one that it gives away."""
        play = self.game.plays.get(action)
        if not (self.seven_zero and play and len(self.hand) > 1):
            return 0
        giver = self.previous if play.face.kind == "0" else play.target
        return 0 if giver is None else _CARD_SWAPPED_AWAY * (len(self.hand) - 1 - self.counts[giver])

    def is_bluff(self, face: Face) -> bool:
        return face.is_wild_draw and self.view["color"] in self.colors

    def _play(self, play: Play) -> float:
        face = play.face
        following = self.colors.count(play.color or face.color) - (face.color is not None)
        merit = _CARD_TO_FOLLOW * following + _POINT_SHED * face.points + (0 if face.color else _WILD_SPENT)
        if face.icon or play.towers:
            return merit + self._grab((face.icon,) if face.icon else play.towers)
        if face.is_number:
            return merit
        if self.towers.get(TOWER_AGAINST.get(face.kind, "")) == self.next:
            return merit + _ATTACK_BLOCKED
        if face.kind == "flip":
            return merit + self._flip()
        if self.is_bluff(face) and not self.view.get("pending") and len(self.hand) > SUSPECT_HAND:
            return merit + _RISKY_BLUFF
        if face.kind == "wild" or (face.kind == "reverse" and not self.reverse_skips):
            return merit
        return merit + self._attack(face, following)

    def _attack(self, face: Face, following: int) -> float:
        merit = _ATTACK + face.is_wild_draw
        if self.counts[self.next] <= SHORT_HAND:
            merit += _ATTACK_ON_SHORT_HAND * (2 if face.penalty else 1)
        if len(self.counts) == 2 or face.kind == "skip-everyone":
            # The turn comes straight back, which is worth nothing without a card to follow.
            merit += 1 if following else -1
        return merit

    def _grab(self, towers: tuple[str, ...]) -> float:
        holders = list(self.towers.values())
        losers = [self.towers[tower] for tower in towers if self.towers[tower] != self.seat]
        if holders.count(self.seat) + len(losers) == len(TOWERS):
            return 2 * (len(self.hand) - 2)
        # A tower is best taken from the seat nearest to all four, and where no icon in hand could take it later.
        setbacks = sum(holders.count(loser) for loser in losers if loser is not None)
        return _TOWER * (len(losers) + setbacks) - sum(face.icon in towers for face in self.hand) / 10

    def _flip(self) -> float:
        backs = [self.game.faces[name] for name in self.view["backs"][self.next]]
        return _THREAT_FLIPPED_UP * sum(face.color is None or face.penalty > 0 for face in backs)

    def _keep(self, face: Face) -> float:
        return float(2 * (face.color is None) + (face.color == self.view["color"]) - _POINT_SHED * face.points)


# Three quick players with habits that the tactician lacks. Each judges as the tactician does, but for its habit.


def gamble(turn: Turn) -> str:
    """Plays a wild draw card as soon as it has one, whatever else it holds. It never challenges."""
    legal = [action for action in turn.legal if action != "challenge"]
    return _best(turn, legal, lambda habits, face: _HABIT * face.is_wild_draw)


def spoil(turn: Turn) -> str:
    """Challenges every wild draw card, never bluffs, and sheds its costliest cards first."""
    if "challenge" in turn.legal and "catch" not in turn.legal:
        return "challenge"
    return _best(turn, turn.legal, lambda habits, face: -_HABIT if habits.is_bluff(face) else face.points)


def hoard(turn: Turn) -> str:
    """Plays its numbers first, and keeps its action cards and wilds for the end of the round."""
    return _best(turn, turn.legal, lambda habits, face: _HABIT * face.is_number)


def _best(turn: Turn, legal: list[str], habit: Callable[[Habits, Face], float]) -> str:
    """`habit` gives what it adds to the merit of playing a face."""
    habits = Habits.at(turn)

    def merit(action: str) -> float:
        play = habits.game.plays.get(action)
        return habits.merit(action) + (habit(habits, play.face) if play else 0)

    return max(keen_actions(legal), key=merit)
