"""Decides who needs more ladder matches, and against whom. It is pure, so that it can be simulated."""

import math
import random
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from cardhall.stats.elo import expected_score
from ratings.all_play_all import BASE_STRENGTH

K = TypeVar("K", bound=Hashable)

# A version is placed once its interval reaches no further than this from its strength, in Elo.
TARGET_MARGIN = 60
# The base bot plays until the doubt that every interval shares is down to this.
SHARED_MARGIN = 38
FEWEST_MATCHES, MOST_MATCHES = 100, 1000
MOST_BASE_MATCHES_AN_OPPONENT = 300
# House bots stop here until the ladder has someone's bot on it. Those that search always do, being slow.
HOUSE_MATCHES = 60
# A version meets every opponent this often before it favours any, so that whom it meets doesn't follow its results.
_EVEN_MATCHES = 6
_SMALLEST_BATCH = 16


@dataclass(frozen=True, slots=True)
class Contender:
    """A player's present version, as the last fit saw it."""

    strength: float = BASE_STRENGTH
    seconds: float = 1
    """About how much CPU time a match of its takes."""


def matches_wanted(matches: int, margin: float, shared_margin: float) -> int:
    """How many more a version should play before the next fit. `matches` are those against the present field."""
    if matches < FEWEST_MATCHES:
        return FEWEST_MATCHES - matches
    if margin <= TARGET_MARGIN:
        return 0
    allowed = TARGET_MARGIN**2 - min(shared_margin, SHARED_MARGIN) ** 2
    return _batch(matches, (margin**2 - shared_margin**2) / allowed, MOST_MATCHES)


def base_matches_wanted(matches: int, opponents: int, shared_margin: float) -> int:
    if matches < FEWEST_MATCHES:
        return FEWEST_MATCHES - matches
    return _batch(matches, (shared_margin / SHARED_MARGIN) ** 2, MOST_BASE_MATCHES_AN_OPPONENT * opponents)


def _batch(matches: int, excess: float, most: int) -> int:
    """Matches to make a variance `excess` times smaller, or 0 if that is hopeless, as for a bot that never wins."""
    needed = matches * excess
    if excess <= 1 or matches >= most or needed > 5 * most:
        return 0
    return max(_SMALLEST_BATCH, math.ceil(min((needed - matches) / 2, matches / 2, most - matches)))


def choose_opponent(
    contender: Contender, field: Mapping[K, Contender], met: Mapping[K, int], busy: set[K], rng: random.Random
) -> K | None:
    """The opponent that it has met least, for what a match between them costs and tells. None if it should wait."""

    def load(key: K) -> float:
        other, matches = field[key], met.get(key, 0) + 1
        seconds, share = max(contender.seconds, other.seconds), expected_score(contender.strength - other.strength)
        even = min(matches, _EVEN_MATCHES) * max(1, seconds)
        return even + max(0, matches - _EVEN_MATCHES) * math.sqrt(seconds / (share * (1 - share) + 0.005))

    loads = {key: load(key) for key in field}
    # While the opponent that it needs is busy, it may run only so far ahead against the rest.
    furthest = 2 * min(loads.values(), default=0) + _EVEN_MATCHES
    free = [key for key in field if key not in busy and loads[key] <= furthest]
    return min(free, key=lambda key: (loads[key], rng.random()), default=None)
