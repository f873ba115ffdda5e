"""Sensible rule-based bots of many tastes, such as a class would write. None is a copy of a house bot.

The file is itself a bot, so `cardhall gauntlet training/rule_bots.py:taste=3` plays one of them.
"""

from functools import cache
from random import Random
from typing import NamedTuple

from cardhall import Turn
from cardhall.rules.flip.cards import CARDS, JOKER, OPENINGS, PLAYS

_POINTS = {"skip": 20, "reverse": 20, "flip": 20}


class Taste(NamedTuple):
    colour: float
    points: float
    attack: float
    attack_when_close: float
    wild: float
    same_rank: float
    bluffs: bool
    challenges_from: int
    calls: bool
    tie: str


@cache
def taste(number: int) -> Taste:
    pick = Random(f"taste:{number}").choice
    return Taste(
        colour=pick([0, 1, 1, 1, 3]),
        points=pick([0, 0, 0.01, 0.05, 0.3, -0.05]),
        attack=pick([0, 0.5, 2, 10, -2]),
        attack_when_close=pick([0, 0, 5, 20]),
        wild=pick([-30, -30, -30, -3, 0]),
        same_rank=pick([0, 0, 0.4, -0.4]),
        bluffs=pick([True, False, False]),
        challenges_from=pick([0, 3, 6, 99, 99]),
        calls=pick([True] * 9 + [False]),
        tie=pick(["first", "first", "last", "random"]),
    )


def choose(turn: Turn) -> str | None:
    return play(taste(turn.params.get("taste", 0)), turn)


def play(likes: Taste, turn: Turn) -> str | None:
    for call in ("uno", "catch", "flip"):
        if call in turn.legal:
            return call
    legal = turn.legal[::-1] if likes.tie == "last" else turn.legal[:]
    if likes.tie == "random":
        Random(turn.number).shuffle(legal)
    worth = _flip_worth if turn.game == "flip" else _uno_worth
    return max(legal, key=lambda action: worth(likes, turn, action))


def _uno_worth(likes: Taste, turn: Turn, action: str) -> float:
    verb, *words = action.split()
    hand, counts = turn.view["hand"], turn.view["counts"]
    colours = [face.split("-")[0] for face in hand]
    fewest = min(count for seat, count in enumerate(counts) if seat != turn.seat)
    if verb == "challenge":
        return 1 if fewest >= likes.challenges_from else -1
    if verb == "color":
        return colours.count(words[0])
    if verb not in ("play", "keep"):
        return 0
    colour, _, rank = words[0].partition("-")
    worth = 100.0 + (words[-1] == "uno") * (1 if likes.calls else -1)
    if not rank.isdigit() and words[0] != "wild":
        worth += likes.attack + likes.attack_when_close * (fewest <= 2)
    if colour == "wild":
        is_bluff = "draw" in rank and turn.view["color"] in colours
        named = colours.count(words[1]) if verb == "play" else 0
        return worth + likes.wild + named / 10 - 50 * (is_bluff and not likes.bluffs)
    twins: int = sum(face.partition("-")[2] == rank for face in hand)
    points = int(rank) if rank.isdigit() else _POINTS.get(rank, 20)
    return worth + likes.colour * colours.count(colour) + likes.points * points + likes.same_rank * twins


def _flip_worth(likes: Taste, turn: Turn, action: str) -> float:
    card, pile = PLAYS[action]
    after = OPENINGS[card][CARDS[turn.view["tops"][1 - pile]]]
    own, other = ([CARDS[name] for name in turn.view["rows"][seat]] for seat in (turn.seat, 1 - turn.seat))
    own.remove(card)
    follows, leaves = (sum(held in after.cards for held in row) for row in (own, other))
    return (
        likes.colour * follows
        - likes.attack * leaves
        + likes.wild * (card == JOKER)
        + likes.same_rank * after.same_rank
    )
