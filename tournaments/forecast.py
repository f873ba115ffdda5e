"""How precise a tournament's result will be, and about how much time and disk it will take."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

from django.template.defaultfilters import filesizeformat, pluralize

from cardhall.bots import house_bots
from cardhall.bots.match import BotMatch
from cardhall.rules import get_game
from cardhall.stats.elo import expected_score
from cardhall.stats.shares import matches_for_margin, share_margin
from common import limits
from ratings.selectors import slow_house_bots

from . import formats
from .models import Terms, Tournament

Format = Terms.Format
USEFUL_MARGIN = 0.05
USEFUL_SERIES = 41
"""A bot that wins 60% of its matches wins nine in ten series of this length."""

# For quick bots on two cores. docs/performance.md has the measurements.
_SECONDS_A_MATCH, _SECONDS_A_MOVE, _SECONDS_A_SEARCH = 0.02, 0.0003, 0.01
_BYTES_A_MATCH, _BYTES_A_MOVE = 5000, 33
_MOVES_SAMPLED = 4000


@dataclass(frozen=True, slots=True)
class Forecast:
    entrants: int
    matches: int
    margin: float | None
    """Half the width of a middling entrant's 95% interval. A knockout and a duel have none."""
    seconds: int
    bytes: int
    words: str


def matches_per_pairing(terms: Terms, entrants: int) -> int:
    """With a `margin`, the fewest that give it, as far as the limit on matches allows."""
    if terms.margin is None:
        return terms.matches_per_pairing
    matches = max(1, replace(terms.setup_for(entrants), matches_per_pairing=1).most_matches())
    seats = min(terms.table_size, entrants)
    wanted = seats * math.ceil(matches_for_margin(terms.margin) * entrants / (matches * seats) / seats)
    return max(1, min(wanted, limits.TOURNAMENT_MATCHES // matches))


def of(terms: Terms, entrants: int) -> Forecast:
    entrants = 2 if terms.format == Format.DUEL else max(entrants, terms.fewest_entrants)
    setup = replace(terms.setup_for(entrants), matches_per_pairing=matches_per_pairing(terms, entrants))
    matches, margin = setup.most_matches(), None
    if terms.format == Format.DUEL:
        matches, precision = _duel(setup)
    elif terms.format == Format.KNOCKOUT:
        precision = f"A bot that wins 60% of its matches wins a series {_wins_series(setup):.0%} of the time."
    else:
        each = round(matches / entrants * (1 if terms.is_gauntlet else min(terms.table_size, entrants)))
        margin = share_margin(each)
        precision = (
            f"Each bot plays {each:,} match{pluralize(each, 'es')}, which gives its share of the points to about "
            f"±{margin:.{0 if margin > 0.02 else 1}%}."
        )
        if terms.format == Format.SWISS:
            precision += " Bots meet different opponents, so their places are less sure than that."
    moves = _moves_a_match(terms)
    slow = slow_house_bots(terms.game)
    searched = len(slow.intersection(terms.opponents)) / max(1, len(terms.opponents)) * (1 - 1 / terms.table_size)
    seconds = matches * (_SECONDS_A_MATCH + moves * (_SECONDS_A_MOVE + searched * _SECONDS_A_SEARCH))
    disk = matches * (_BYTES_A_MATCH + moves * _BYTES_A_MOVE)
    words = (
        f"{precision} With {entrants} entrant{pluralize(entrants)}, that is about {matches:,} matches, which take "
        f"quick bots {duration_in_words(seconds)} on two cores, and {filesizeformat(disk)} of disk."
    )
    return Forecast(entrants, matches, margin, math.ceil(seconds), round(disk), words)


def while_open(tournament: Tournament) -> Forecast | None:
    if not (tournament.open and tournament.game_installed):
        return None
    return of(tournament, tournament.qualify_top or tournament.entrant_count)


def duration_in_words(seconds: float) -> str:
    if seconds < 60:
        return "under a minute"
    count, unit = (round(seconds / 60), "minute") if seconds < 5400 else (round(seconds / 3600), "hour")
    return f"about {count:,} {unit}{pluralize(count)}"


def _duel(setup: formats.Format) -> tuple[int, str]:
    """Wald's mean length of the test when the first bot is the better. Playing deals in pairs only shortens it."""
    sprt, cap = setup.sprt, setup.matches_per_pairing
    (lower, upper), share = sprt.bounds, expected_score(sprt.elo1)
    needed = math.ceil((sprt.beta * lower + (1 - sprt.beta) * upper) / max(sprt.llr(share, 0, 1 - share), 1e-12))
    if needed > cap:
        return cap, f"It will probably end undecided, since the test needs about {needed:,} matches."
    return needed, (
        f"The test tells a lead of {sprt.elo1:g} Elo from one of {sprt.elo0:g}, and is wrong at most "
        f"{100 * max(sprt.alpha, sprt.beta):g}% of the time."
    )


def _wins_series(setup: formats.Format) -> float:
    """Sudden death makes an even series one match longer. Beyond 999, the answer is 100% anyway."""
    length = min(setup.matches_per_pairing | 1, 999)
    return sum(math.comb(length, won) * 0.6**won * 0.4 ** (length - won) for won in range(length // 2 + 1, length + 1))


def _moves_a_match(terms: Terms) -> float:
    """A longer match than the rated one is not played out, since its length goes with its target."""
    options = dict(terms.rules.with_defaults(terms.options))
    target, scale = options.get("target_score", 0), 1.0
    if target > 500:
        options["target_score"], scale = 500, target / 500
    moves = scale * _sampled_moves(terms.game, terms.table_size, tuple(sorted(options.items())))
    return float(min(moves, options["max_moves"]))


@lru_cache(maxsize=256)
def _sampled_moves(game: str, seats: int, options: tuple[tuple[str, object], ...]) -> float:
    """The mean over a few matches of a quick house bot, because games and their options differ a hundredfold."""
    bots = house_bots(game)
    bot, moves, matches = bots.get("house:tactician", bots["house:eager"]), 0, 0
    while moves < _MOVES_SAMPLED and matches < 30:
        table, matches = BotMatch(get_game(game), seats, bytes([matches]) * 32, dict(options)), matches + 1
        while moves < 2 * _MOVES_SAMPLED and not table.referee.over and (seat := table.next_to_ask()) is not None:
            if action := bot.choose(table.turn(seat)):
                table.move(seat, action)
                moves += 1
    return moves / matches
