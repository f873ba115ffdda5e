"""Chooses the positions that `cardhall.likeness` asks about: `python -m training.likeness`.

Run it when a house bot or the starter changes. It takes about two minutes of one core.
"""

import json
import math
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from random import Random

import cardhall
from cardhall.bots import Choose, house_bots, starter
from cardhall.bots.simple import keen_actions
from cardhall.bots.turn import TurnBuilder
from cardhall.likeness import Question, questions
from cardhall.rules import GAMES

from . import rule_bots

QUESTIONS = 100
# The bot starts afresh for each match, and a wrapper that counts its turns may stray on the first of each.
MATCHES = 6
TASTES = range(400)
# A wrapper that strays on every 25th turn must not stray on many of the questions.
MOST_WITH_ONE_REMAINDER = 5

# A wrapper may draw from `turn.rng` before it asks the known bot, which changes that bot's luck. The first three are
# what a wrapper usually does. An answer that all of them leave alone hardly depends on luck at all.
RNG_USES: list[Callable[[Random], object]] = [
    lambda rng: None,
    lambda rng: rng.random(),
    lambda rng: rng.randrange(25),
    lambda rng: rng.seed(1),
    lambda rng: rng.seed(2),
]
USUAL = 3


def choice(choose: Choose, question: Question, use: Callable[[Random], object]) -> int:
    turn = question.turn(TurnBuilder())
    use(turn.rng)
    return question.position["legal"].index(choose(turn) or "")


def candidates(game: str) -> list[tuple[int, Question]]:
    found = [(match, question) for match in range(MATCHES) for question in questions(game, match)]
    return [(match, question) for match, question in found if len(keen_actions(question.position["legal"])) > 1]


def rivalries(pool: Sequence[Question], quick: Sequence[Choose]) -> list[set[tuple[int, int]]]:
    """For each question, the pairs that answer it differently: a known bot, and another that is often like it."""
    players: list[Choose] = [*quick, *(partial(rule_bots.play, rule_bots.taste(number)) for number in TASTES)]
    turns = [question.turn(TurnBuilder()) for question in pool]
    answers = [[choose(turn) for turn in turns] for choose in players]
    parted: list[set[tuple[int, int]]] = [set() for _ in pool]
    for pair in product(range(len(quick)), range(len(players))):
        differences = [number for number in range(len(pool)) if answers[pair[0]][number] != answers[pair[1]][number]]
        if len(differences) < len(pool) / 3:
            for number in differences:
                parted[number].add(pair)
    return parted


def most_telling(pool: Sequence[Question], quick: Sequence[Choose]) -> list[int]:
    """Each in turn is the question that best parts the pairs which have so far been parted least."""
    parted = rivalries(pool, quick)
    times_parted: Counter[tuple[int, int]] = Counter()
    remainders: Counter[int] = Counter()
    chosen: list[int] = []
    # A question's worth only ever falls, so it need be worked out again only when it is about to be chosen.
    worth = dict.fromkeys(range(len(pool)), math.inf)
    while len(chosen) < QUESTIONS:
        best = max(worth, key=worth.__getitem__)
        before, worth[best] = worth[best], math.fsum(0.8 ** times_parted[pair] for pair in parted[best])
        if worth[best] == before:
            del worth[best]
            if remainders[remainder := pool[best].position["number"] % 25] < MOST_WITH_ONE_REMAINDER:
                remainders[remainder] += 1
                times_parted.update(parted[best])
                chosen.append(best)
    return sorted(chosen)


def questions_and_answers(game: str) -> dict[str, object]:
    """The bots that search are far from any rule-based bot, so the quick ones alone decide what is asked."""
    bots, pool = house_bots(game), candidates(game)
    quick = {name: bot.choose for name, bot in bots.items() if bot.quick} | {"starter": starter.choose}
    asked = [pool[number] for number in most_telling([question for _, question in pool], list(quick.values()))]
    rows: list[tuple[str, tuple[int | None, ...]]] = []
    for name, choose in ({name: bot.choose for name, bot in bots.items()} | quick).items():
        answers = [tuple(choice(choose, question, use) for _, question in asked) for use in RNG_USES]
        rows += [(name, each) for each in answers[:USUAL]]
        steady = tuple(each[0] if len(set(each)) == 1 else None for each in zip(*answers, strict=True))
        # If luck sways many of a bot's answers, those that are left are the obvious ones, which anyone would give.
        if name not in quick and steady.count(None) <= QUESTIONS / 4:
            rows.append((name, steady))
    return {
        "asked": [[each.seq for number, each in asked if number == match] for match in range(asked[-1][0] + 1)],
        "answers": [{"bot": name, "choices": choices} for name, choices in dict.fromkeys(rows)],
    }


def main() -> None:
    path = Path(cardhall.__file__).with_name("likeness.json")
    stored = json.loads(path.read_text()) if path.exists() else {}
    for game in sys.argv[1:] or GAMES:
        stored[game] = questions_and_answers(game)
        path.write_text(json.dumps(stored, separators=(",", ":")).replace('{"bot"', '\n{"bot"') + "\n")
        print(f"Wrote the questions for {game}.", flush=True)


if __name__ == "__main__":
    main()
