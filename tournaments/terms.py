"""Settling a tournament's terms: filling in the defaults, and refusing what can't be played."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from cardhall.rules import BadSetup, Game, Options, get_game
from cardhall.stats import Sprt
from common import limits
from common.errors import Conflict, Invalid, TooLarge
from games.models import Clock
from games.models.clock import TOURNAMENT_CLOCK
from games.services.rating_rules import unrated_reasons_in_terms

from .models.tournaments import Terms

Format = Terms.Format
USUAL_MATCHES: dict[str, int] = {Format.ROUND_ROBIN: 2, Format.SWISS: 2, Format.KNOCKOUT: 3, Format.DUEL: 5000}


def settle(
    game: str,
    format: str,
    *,
    table_size: int = 2,
    matches_per_pairing: int | None = None,
    rounds: int | None = None,
    sprt: Mapping[str, float] | None = None,
    options: Mapping[str, object] | None = None,
    clock: Clock = TOURNAMENT_CLOCK,
    rated: bool | None = None,
    max_entrants: int | None = None,
    entry_code: str | None = None,
) -> dict[str, Any]:
    """The fields of Terms. Raises Invalid, naming each thing that is wrong."""
    rules, errors = get_game(game), _misfits(format, table_size, rounds, sprt, max_entrants)
    try:
        settled = rules.check_setup(table_size, {**rules.rated_options, **(options or {})})
    except BadSetup as bad:
        errors |= {"table_size" if field == "seats" else field: why for field, why in bad.errors.items()}
    try:
        test = Sprt(**sprt or {})
    except (ValueError, TypeError) as bad:
        errors["sprt"] = str(bad)
    if errors:
        raise Invalid(errors)
    bars = _bars_to_rating(rules, format, settled, clock)
    if rated and bars:
        raise Invalid(bars)
    return {
        "game": rules.slug,
        "format": format,
        "table_size": table_size,
        "matches_per_pairing": matches_per_pairing or USUAL_MATCHES[format],
        "rounds": rounds,
        "sprt": asdict(test) if format == Format.DUEL else None,
        "options": settled,
        **clock._asdict(),
        "rated": rated is not False and not bars,
        "unrated_reason": next(iter(bars.values()), "The tournament is unrated." if rated is False else ""),
        "max_entrants": 2 if format == Format.DUEL else max_entrants,
        "entry_code": (entry_code or "").strip(),
    }


def check_size(terms: Terms, entrants: int) -> None:
    """Refuses a field of this size, if it is too big or would play too many matches."""
    if terms.max_entrants and entrants > terms.max_entrants:
        raise Conflict(f"There is room for {terms.max_entrants} entrants, and no more.")
    if entrants > limits.ENTRANTS:
        raise TooLarge(f"A tournament may have {limits.ENTRANTS} entrants at most.")
    field = max(entrants, terms.max_entrants or 2)
    if (matches := terms.system.most_matches(terms.plan_for(field))) > limits.TOURNAMENT_MATCHES:
        raise TooLarge(
            f"A tournament may have {limits.TOURNAMENT_MATCHES} matches at most, and with {field} entrants this "
            f"one would have {matches}. It needs fewer entrants, or fewer matches for each pairing."
        )


def _misfits(
    format: str, table_size: int, rounds: int | None, sprt: object, max_entrants: int | None
) -> dict[str, str]:
    errors = {}
    if format not in Format.values:
        errors["format"] = f"Must be one of: {', '.join(Format.values)}."
    if table_size != 2 and format in (Format.KNOCKOUT, Format.DUEL):
        errors["table_size"] = f"A {format} is played at tables of two."
    if rounds is not None and format != Format.SWISS:
        errors["rounds"] = "Only a Swiss takes a number of rounds. To play more, raise `matches_per_pairing`."
    if sprt and format != Format.DUEL:
        errors["sprt"] = "Only a duel has a sequential test."
    if max_entrants not in (None, 2) and format == Format.DUEL:
        errors["max_entrants"] = "A duel has two entrants."
    return errors


def _bars_to_rating(game: type[Game], format: str, options: Options, clock: Clock) -> dict[str, str]:
    return (
        {"rated": "A duel is never rated."} if format == Format.DUEL else unrated_reasons_in_terms(game, options, clock)
    )
