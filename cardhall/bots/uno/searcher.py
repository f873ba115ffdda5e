"""The UNO searcher: short playouts of the tactician's habits, on deals that fit what the other seats gave away."""

from collections.abc import Callable
from functools import partial
from math import exp, log
from typing import Final, cast

from cardhall.bots.search import remembered, search
from cardhall.bots.simple import keen_actions
from cardhall.bots.turn import Turn
from cardhall.rules.uno.actions import TOWERS
from cardhall.rules.uno.game import Uno
from cardhall.rules.uno.power_grab.game import GRABS, UnoPowerGrab

from .playout import by_habit, next_mover
from .tactician import SUSPECT_HAND, Habits
from .tells import guilt_rate, read_hands

PLAYOUTS: Final = 100
HORIZON: Final = 3  # moves; longer playouts add more luck than insight
CANDIDATES: Final = 6
_LEANING: Final = 0.005  # the chance of winning that one unit of a habit's merit is taken for
_GUILT_TO_CHALLENGE: Final = 0.3


def choose(turn: Turn) -> str | None:
    actions = keen_actions(turn.legal)
    if turn.options.get("seven_zero") and turn.due and actions[0].startswith("play"):
        # Drawing may beat giving a short hand away.
        habits = Habits.at(turn)
        if all(habits.swap_merit(action) < 0 for action in actions):
            actions = actions + [idle for idle in ("draw", "pass") if idle in turn.legal]
    if len(actions) == 1:
        return actions[0]
    habits, events = Habits.at(turn), remembered(turn)
    if actions == ["accept", "challenge"]:
        suspect = habits.counts[habits.previous] >= SUSPECT_HAND - 1
        return "challenge" if suspect and guilt_rate(habits.previous, events) > _GUILT_TO_CHALLENGE else "accept"
    likeliest = sorted(actions, key=habits.merit, reverse=True)[:CANDIDATES]
    hunches = read_hands(habits.game.sides, turn.seat, events)
    # With a target of 1, a sample ends with its round.
    options = turn.options | {"target_score": 1, "max_moves": HORIZON * 10}
    view = turn.view | {"scores": [0] * len(habits.counts)}
    tracker = habits.game.tracker(turn.seat, options).after(events, view).assuming(hunches)
    deal = cast(Callable[[], Uno], partial(tracker.sample, turn.rng))
    leanings = {action: _LEANING * habits.merit(action) for action in likeliest}
    return search(turn.seat, leanings, deal, partial(_play_out, turn.seat), PLAYOUTS)


def _play_out(seat: int, game: Uno) -> float:
    """The seat's chance of winning the round, once everyone has played on by habit for a while."""
    while game.result is None:
        if game.moves > HORIZON and game.phase == "play":
            odds = [exp(_strength(game, other)) for other in range(game.seats)]
            return odds[seat] / sum(odds)
        mover = next_mover(game)
        game.apply(mover, by_habit(game, mover))
    return game.result.ranks[seat] == 1


def _strength(game: Uno, seat: int) -> float:
    """A seat's log-odds of going out first. The weights are rounded from a fit to rounds between tacticians."""
    hand = [game.side.faces[card] for card in game.hands[seat]]
    colors = [face.color for face in hand]
    wilds, size = colors.count(None), len(hand)
    attacks = sum([face.penalty > 0 or face.kind.startswith("skip") for face in hand])
    strength = -log(size) + 0.15 * (wilds + attacks) + (1.8 * wilds - 0.8 * len(set(colors) - {None})) / size
    if seat == game.current:
        strength += 2.2 / size - 0.3 if len(game.legal(seat)) > 1 else -0.4 / size
    if isinstance(game, UnoPowerGrab):
        held = game.towers[seat]
        in_reach = len(held.union([face.icon for face in hand if face.icon]))
        in_reach += sum([GRABS.get(face.kind, 0) for face in hand])
        strength += 0.12 * len(held) + 0.2 * (in_reach >= len(TOWERS) - 1) + 0.45 * (in_reach >= len(TOWERS))
    return strength
