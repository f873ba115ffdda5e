"""Quick UNO bots whose habits suit some opponents and not others, as people's bots do."""

from importlib.resources import files

_HABITS = """
BLUFFS, CHALLENGES, ATTACKS, RANDOM_MOVES = {}
_starter_choose, _starter_worth = choose, worth


def choose(turn):
    if turn.game == "flip" or "uno" in turn.legal or "catch" in turn.legal:
        return _starter_choose(turn)
    if "challenge" in turn.legal and turn.view["counts"][turn.seat - 1] >= CHALLENGES:
        return "challenge"
    plays = [action for action in turn.legal if action.startswith("play") and action.endswith(" uno") == last(turn)]
    if plays and turn.rng.random() < RANDOM_MOVES:
        return turn.rng.choice(plays)
    return _starter_choose(turn)


def last(turn):
    return len(turn.view["hand"]) == 2


def worth(action, hand):
    bonus = 20 * BLUFFS * ("wild-draw" in action) + ATTACKS * any(word in action for word in ("skip", "rev", "-draw"))
    return _starter_worth(action, hand) + bonus * action.startswith("play")
"""
NEVER = 1000
# Whether it bluffs, the fewest cards at which it challenges, its liking for action cards, and its random share.
_STYLES = {
    "plain": (False, NEVER, 0, 0),
    "attacker": (False, NEVER, 5, 0),
    "hoarder": (False, NEVER, -3, 0),  # it draws rather than play a Wild Draw Four, and so never wins
    "doubter": (False, 0, 0, 0),
    "wary": (False, 4, 5, 0),
    "bluffer": (True, NEVER, 0, 0),
    "shark": (True, 0, 5, 0),
    "sloppy": (False, NEVER, 0, 0.5),
    "gambler": (True, 4, 0, 0.3),
}
SOURCES = {
    name: files("cardhall.bots").joinpath("starter.py").read_text() + _HABITS.format(habits)
    for name, habits in _STYLES.items()
}
"""Each bot's file, by its name."""
