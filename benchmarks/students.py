"""A class of rule-based UNO bots, as students write them: one program, with habits drawn at random."""

import random
from collections.abc import Callable

from cardhall import Turn

Bot = Callable[[Turn], str | None]
COPIES = 4

_PROGRAM = """
HABITS = {habits!r}


def choose(turn):
    for call in ("uno", "catch"):
        if call in turn.legal and HABITS[call]:
            return call
    if not turn.due:
        return None
    return max(turn.legal, key=lambda action: worth(action, turn) + HABITS["noise"] * turn.rng.random())


def worth(action, turn):
    verb, *words = action.split()
    hand = turn.view["hand"]
    if verb == "color":
        return held(words[0], hand)
    if verb == "challenge":
        return -20 if turn.rng.random() < HABITS["challenge"] else -60
    if verb != "play":
        return -40
    face, called = words[0], (words[-1] == "uno") * (9 if HABITS["uno"] else -9)
    if face.startswith("wild"):
        bluff = face != "wild" and held(turn.view["color"], hand) > 0
        return called + HABITS["wild"] + HABITS["bluff"] * bluff + HABITS["colour"] * held(words[1], hand) / 10
    number = face[-1].isdigit()
    shed = int(face[-1]) if number else 0
    return called + HABITS["colour"] * held(face.split("-")[0], hand) + HABITS["action"] * (not number) + shed / 20


def held(colour, hand):
    return sum(face.startswith(f"{{colour}}-") for face in hand)
"""


def programs(count: int) -> dict[str, str]:
    """By the bot's name. The last `COPIES` differ only in a comment."""
    rng, made = random.Random(1), {}
    for number in range(count - COPIES + 1):
        habits = {
            "uno": rng.random() < 0.9,
            "catch": rng.random() < 0.7,
            "challenge": rng.choice([0, 0, 0.5, 1]),
            "bluff": rng.choice([-9, 0, 0]),
            "wild": rng.choice([-9, -9, -3, 0, 5]),
            "colour": rng.choice([0, 0.3, 1, 1]),
            "action": rng.choice([-3, 0, 1, 3]),
            "noise": rng.choice([0, 0, 1, 6]),
        }
        made[f"bot{number}"] = _PROGRAM.format(habits=habits)
    copied = made.pop(f"bot{count - COPIES}")
    return made | {f"copy{number}": f"{copied}\n# {number}\n" for number in range(COPIES)}


def load(code: str) -> Bot:
    exec(code, names := {})
    return names["choose"]
