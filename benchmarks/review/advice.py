"""Does the advice work? Three bots each have three bad habits. The one that the review finds costliest is taken out.

If the costliest kind points to none of a bot's habits, the bot gets a new rule, written from the review's reason.
"""

from collections.abc import Callable, Iterable
from functools import partial

from cardhall.bots import Choose, Turn, house_bots
from cardhall.bots.simple import keen_actions
from cardhall.bots.uno.tactician import SHORT_HAND
from cardhall.review import Totals
from cardhall.rules import GAMES
from cardhall.rules.flip.cards import CARDS, JOKER, OPENINGS, PLAYS
from cardhall.rules.matching import bits
from cardhall.rules.uno.cards import Face

from .table import Table, mean_of_groups

REVIEWED = 50  # rounds
DUEL = 4000

Habit = Callable[[Turn, str], bool]  # whether the bot likes an action


def _face(turn: Turn, action: str) -> Face | None:
    play = GAMES[turn.game].plays.get(action)
    return play.face if play else None


def _flips_at_once(turn: Turn, action: str) -> bool:
    face = _face(turn, action)
    return face is not None and face.kind == "flip"


def _changes_color(turn: Turn, action: str) -> bool:
    face = _face(turn, action)
    return face is not None and face.color not in (None, turn.view["color"])


def _always_challenges(turn: Turn, action: str) -> bool:
    return action == "challenge"


def _never_challenges(turn: Turn, action: str) -> bool:
    return action == "accept"


def _saves_tower_cards(turn: Turn, action: str) -> bool:
    face = _face(turn, action)
    return face is not None and face.color is not None and not face.icon


def _attacks_at_once(turn: Turn, action: str) -> bool:
    face = _face(turn, action)
    return face is not None and face.color is not None and not face.is_number


def _jokers_first(turn: Turn, action: str) -> bool:
    return action in PLAYS and PLAYS[action][0] == JOKER


def _brings_on_calls(turn: Turn, action: str) -> bool:
    if action not in PLAYS:
        return False
    card, pile = PLAYS[action]
    return OPENINGS[card][CARDS[turn.view["tops"][1 - pile]]].same_rank


def _first_card_that_fits(turn: Turn, action: str) -> bool:
    fitting = {PLAYS[each][0] for each in turn.legal if each in PLAYS}
    row = [CARDS[name] for name in turn.view["rows"][turn.seat]]
    return action in PLAYS and PLAYS[action][0] == next(card for card in row if card in fitting)


# Each habit is filed under the kinds of mistake that would point an author to it.
BOTS: dict[str, dict[Habit, tuple[str, ...]]] = {
    "uno-flip": {
        _flips_at_once: ("flipped at the wrong time",),
        _changes_color: ("left the wrong colour in play",),
        _always_challenges: ("made a bad challenge",),
    },
    "uno-power-grab": {
        _attacks_at_once: ("played an action card too early",),
        _saves_tower_cards: ("passed up a tower",),
        _never_challenges: ("let a likely bluff go",),
    },
    "flip": {
        _jokers_first: ("played a joker too early",),
        _brings_on_calls: ("brought on a bad call",),
        _first_card_that_fits: ("played the wrong card", "left too little to follow with"),
    },
}


def flawed(habits: Iterable[Habit], turn: Turn) -> str | None:
    """Each habit in turn narrows what the tactician may choose from."""
    turn.legal = keen_actions(turn.legal)
    for likes in habits:
        turn.legal = [action for action in turn.legal if likes(turn, action)] or turn.legal
    return house_bots(turn.game)["house:tactician"].choose(turn)


def _waits(bot: Choose, turn: Turn) -> str | None:
    """Draw, if by the backs a short hand is stuck now, and could follow the number that the bot would play."""
    game, view, may_draw = GAMES[turn.game], turn.view, "draw" in turn.legal
    front, back = sorted(game.sides, key=lambda side: side.name != view["side"])
    backs, action = view["backs"][1 - turn.seat], bot(turn)
    held, face = [front.faces[card] for name in backs for card in bits(back.masks[name])], _face(turn, action)

    def follows(color: str, kind: str) -> bool:
        return any(each.color in (None, color) or each.kind == kind for each in held)

    if may_draw and face and face.is_number and len(backs) <= SHORT_HAND and len(view["hand"]) > 1:
        stuck = not follows(view["color"], front.by_name[view["top"]].kind)
        return "draw" if stuck and follows(face.color, face.kind) else action
    return action


def _opens_fewest(bot: Choose, turn: Turn) -> str | None:
    def opened(action: str) -> int:
        card, pile = PLAYS[action]
        after = OPENINGS[card][CARDS[turn.view["tops"][1 - pile]]]
        return sum(CARDS[name] in after.cards for name in turn.view["rows"][1 - turn.seat])

    if "flip" not in turn.legal:
        fewest = min(map(opened, turn.legal))
        turn.legal = [action for action in turn.legal if opened(action) == fewest]
    return bot(turn)


NEW_RULES = {"played when it was better to wait": _waits, "opened a play for the other side": _opens_fewest}


def check() -> bool:
    met = True
    for slug, habits in BOTS.items():
        table, original, totals = Table(GAMES[slug], 2, {}), partial(flawed, habits), Totals()
        for number in range(REVIEWED):
            totals.add(table.play([original, table.bot("tactician")], f"a{number}").review(only=[0])["seats"][0], {})
        print(f"{slug}:", "; ".join(f"{kind['kind']} {kind['loss']:.2f}" for kind in totals.kinds[:6]))
        costliest = totals.kinds[0]["kind"]
        fixed = partial(flawed, [habit for habit, kinds in habits.items() if costliest not in kinds])
        if costliest in NEW_RULES:
            fixed = partial(NEW_RULES[costliest], fixed)
        pairs = [
            (table.play([fixed, original], f"d{deal}").wins[0], table.play([original, fixed], f"d{deal}").wins[1])
            for deal in range(DUEL // 2)
        ]
        share, margin = mean_of_groups(pairs)  # as in a duel, the unit is a deal played from both seats
        print(f"  with {costliest!r} fixed, it wins {share:.1%} ± {margin:.1%} of {DUEL:,} rounds", flush=True)
        met &= share - margin > 0.5
    return met
