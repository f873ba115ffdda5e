"""Validates a tournament's terms, and fills in their defaults."""

import secrets
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from django.conf import settings

from cardhall import gauntlet
from cardhall.rules import BadSetup
from cardhall.stats.sprt import Sprt
from common import limits
from common.errors import Conflict, Invalid, TooLarge
from games.models import Clock
from games.models.clock import TOURNAMENT_CLOCK
from games.services.rating_rules import unrated_reasons_in_terms

from .models import Terms, Tournament

Format = Terms.Format
DEFAULT_MATCHES: dict[str, int] = {Format.ROUND_ROBIN: 2, Format.SWISS: 2, Format.KNOCKOUT: 3, Format.DUEL: 5000}
UNRATED_BY_CHOICE = "The tournament is unrated."
_HEAD_TO_HEAD = (Format.KNOCKOUT, Format.DUEL)
WITH_MARGIN = (Format.ROUND_ROBIN, Format.SWISS)


def validate(clock: Clock = TOURNAMENT_CLOCK, rated: bool | None = None, **given: Any) -> Terms:
    """`given` has fields of Terms, and None means the default. Raises Invalid, naming each thing that is wrong."""
    terms = Tournament(**asdict(clock), **{name: value for name, value in given.items() if value is not None})
    terms.hosted_only |= terms.is_gauntlet
    errors = _format_errors(terms)
    try:
        options = {**terms.rules.rated_options, **(terms.options or {})}
        terms.options = terms.rules.check_setup(terms.table_size, options)
    except BadSetup as bad:
        errors |= {"table_size" if field == "seats" else field: why for field, why in bad.errors.items()}
    try:
        terms.sprt = asdict(Sprt(**terms.sprt or {})) if terms.format == Format.DUEL else None
    except (ValueError, TypeError) as bad:
        errors["sprt"] = str(bad)
    if terms.hosted_only and not settings.HOSTING:
        errors["format" if terms.is_gauntlet else "hosted_only"] = "This server does not host bots."
    if errors:
        raise Invalid(errors)
    if terms.is_gauntlet:
        terms.opponents = list(terms.opponents or gauntlet.default_opponents(terms.game))
    terms.matches_per_pairing = terms.matches_per_pairing or _default_matches(terms)
    if terms.is_gauntlet:
        _check_gauntlet(terms)
    if terms.format == Format.DUEL:
        terms.max_entrants = 2
    if terms.private and not terms.entry_code:  # without a code, no one else could enter
        terms.entry_code = secrets.token_hex(5)
    reasons = _unrated_reasons(terms)
    if rated and reasons:
        raise Invalid(reasons)
    terms.rated = rated is not False and not reasons
    terms.unrated_reason = UNRATED_BY_CHOICE if rated is False else next(iter(reasons.values()), "")[:200]
    return terms


def with_changes(current: Terms, changes: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments of `validate` for changed terms. What suits only the old game or format is dropped."""
    kept = current.terms() | {
        "clock": current.clock,
        "rated": False if current.unrated_reason == UNRATED_BY_CHOICE else None,
    }
    has_default_matches = current.matches_per_pairing == _default_matches(current)
    dropped = {"move_seconds", "bank_seconds", "unrated_reason"}
    if changes.get("game", current.game) != current.game:
        dropped.add("options")
    if current.margin or changes.get("margin"):
        dropped.add("matches_per_pairing")
    if changes.get("matches_per_pairing") or changes.get("format", current.format) not in WITH_MARGIN:
        dropped.add("margin")
    if current.is_gauntlet and has_default_matches:
        dropped.add("matches_per_pairing")
    if (format := changes.get("format", current.format)) != current.format:
        dropped |= {"rounds", "sprt", "opponents"}
        if Format.DUEL in (format, current.format):
            dropped |= {"matches_per_pairing", "max_entrants"}
        if Format.GAUNTLET in (format, current.format) or has_default_matches:
            dropped.add("matches_per_pairing")
        if format in _HEAD_TO_HEAD:
            dropped.add("table_size")
    return {name: value for name, value in kept.items() if name not in dropped} | dict(changes)


def check_size(terms: Terms, entrants: int) -> None:
    """Refuses this many entrants if there is no room for them, or if they would play too many matches."""
    if terms.max_entrants and entrants > terms.max_entrants:
        raise Conflict(f"There is room for {terms.max_entrants} entrants, and no more.")
    if entrants > limits.ENTRANTS:
        raise TooLarge(f"A tournament may have {limits.ENTRANTS} entrants at most.")
    most = max(entrants, terms.max_entrants or terms.fewest_entrants)
    limit = limits.GAUNTLET_MATCHES if terms.is_gauntlet else limits.TOURNAMENT_MATCHES
    if (matches := terms.setup_for(most).most_matches()) > limit:
        raise TooLarge(
            f"A tournament may have {limit} matches at most, and with {most} entrants this "
            f"one would have {matches}. It needs fewer entrants, or fewer matches for each pairing."
        )


def entrants_needed(terms: Terms) -> str:
    return "A gauntlet needs an entrant" if terms.is_gauntlet else "A tournament needs two entrants"


def check_playable(terms: Terms) -> None:
    if terms.unplayable_reason:
        raise Conflict(terms.unplayable_reason)


def seed_for(terms: Terms, typed: str | None) -> str:
    """A gauntlet's seed, which is random unless one is given."""
    if not terms.is_gauntlet:
        if typed:
            raise Invalid({"seed": "Only a gauntlet takes a seed."})
        return ""
    try:
        return gauntlet.read_seed(typed) if typed else gauntlet.new_seed()
    except ValueError as problem:
        raise Invalid({"seed": str(problem)}) from None


def _default_matches(terms: Terms) -> int:
    if terms.is_gauntlet:
        return gauntlet.default_matches(len(terms.opponents), terms.table_size)
    return DEFAULT_MATCHES[terms.format]


def _check_gauntlet(terms: Tournament) -> None:
    try:
        matches = len(terms.gauntlet)
    except ValueError as problem:
        raise Invalid({"matches_per_pairing": str(problem)}) from None
    if matches > limits.GAUNTLET_MATCHES_EACH:
        most = f"An entrant may play {limits.GAUNTLET_MATCHES_EACH} matches at most"
        against = f"against {len(terms.opponents)} opponents"
        raise Invalid({"matches_per_pairing": f"{most}, and {against} this makes {matches}."})


def _format_errors(terms: Terms) -> dict[str, str]:
    errors = {}
    if terms.table_size != 2 and terms.format in _HEAD_TO_HEAD:
        errors["table_size"] = f"A {terms.format} is played at tables of two."
    if terms.rounds is not None and terms.format != Format.SWISS:
        errors["rounds"] = "Only a Swiss takes a number of rounds. To play more, raise the matches per pairing."
    if terms.sprt and terms.format != Format.DUEL:
        errors["sprt"] = "Only a duel has a sequential test."
    if terms.max_entrants not in (None, 2) and terms.format == Format.DUEL:
        errors["max_entrants"] = "A duel has two entrants."
    if terms.opponents and not terms.is_gauntlet:
        errors["opponents"] = "Only a gauntlet has opponents. In the other formats, entrants play each other."
    if terms.margin and (terms.matches_per_pairing or terms.format not in WITH_MARGIN):
        errors["margin"] = "A margin takes the place of the matches per pairing, in a round robin or a Swiss."
    return errors


def _unrated_reasons(terms: Terms) -> dict[str, str]:
    if terms.format in (Format.DUEL, Format.GAUNTLET):
        return {"rated": f"A {terms.format} is never rated."}
    if terms.private:
        return {"rated": "A private tournament is never rated."}
    return unrated_reasons_in_terms(terms.rules, terms.options, terms.clock)
