"""What a match must be to be rated. These close the ways to farm or dodge a rating."""

from collections.abc import Sequence
from itertools import combinations

from django.conf import settings

from cardhall.rules import Game, Options
from common import limits
from common.errors import RateLimited
from games import selectors
from games.models import Clock
from games.models.clock import LEAST_RATED_CLOCK
from players.models import Player


def unrated_reasons_in_terms(game: type[Game], options: Options, clock: Clock | None) -> dict[str, str]:
    """What keeps these terms from being rated, by field. Empty if nothing does."""
    reasons = {}
    standard = game.check_setup(game.min_seats, game.rated_options)
    if different := [f"{name} must be {value}" for name, value in standard.items() if options[name] != value]:
        reasons["options"] = f"A rated match has the standard options: {', '.join(different)}."
    least = LEAST_RATED_CLOCK
    if clock is None or clock.move_seconds < least.move_seconds or clock.bank_seconds < least.bank_seconds:
        reasons["clock"] = (
            f"A rated clock is at least {least.move_seconds} s a move and {least.bank_seconds} s in bank."
        )
    return reasons


def unrated_reason_in_seats(players: Sequence[Player]) -> str:
    if len({player.pk for player in players}) < len(players):
        return "No player may hold two seats of a rated match."
    if len(set(people := _people(players))) < len(people):
        return "No two seats of a rated match may have one owner."
    if any(player.is_guest for player in players):
        return "Guests play unrated. Sign up to get a rating."
    return ""


class DailyQuota:
    """The rated matches that any two owners may have in a day. It counts those that are yet to be saved too."""

    def __init__(self) -> None:
        self._used: dict[tuple[int, int], int] = {}

    def take(self, players: Sequence[Player]) -> bool:
        """Count one more match, unless two of its owners have had theirs."""
        pairs = list(combinations(sorted(_people(players)), 2)) if settings.RATE_LIMITS else []
        used = {pair: self._used[pair] if pair in self._used else selectors.rated_today(*pair) for pair in pairs}
        allowed = all(count < limits.RATED_MATCHES_PER_DAY for count in used.values())
        self._used |= {pair: count + allowed for pair, count in used.items()}
        return allowed


def check_quota(players: Sequence[Player]) -> None:
    if not DailyQuota().take(players):
        reason = f"Two owners get {limits.RATED_MATCHES_PER_DAY} rated matches a day, and these have had theirs."
        raise RateLimited(f"{reason} Play unrated, or later.", 3600)


def _people(players: Sequence[Player]) -> list[int]:
    return [player.person_id for player in players if player.person_id is not None]
