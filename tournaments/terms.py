"""Validates a tournament's terms, and fills in their defaults."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from django.conf import settings

from cardhall import gauntlet
from cardhall.rules import BadSetup, Game, Options, get_game
from cardhall.stats import Sprt
from common import limits
from common.errors import Conflict, Invalid, TooLarge
from games.models import Clock
from games.models.clock import TOURNAMENT_CLOCK
from games.services.rating_rules import unrated_reasons_in_terms

from .models import Terms

Format = Terms.Format
DEFAULT_MATCHES: dict[str, int] = {Format.ROUND_ROBIN: 2, Format.SWISS: 2, Format.KNOCKOUT: 3, Format.DUEL: 5000}
UNRATED_BY_CHOICE = "The tournament is unrated."
_HEAD_TO_HEAD = (Format.KNOCKOUT, Format.DUEL)
_WITH_MARGIN = (Format.ROUND_ROBIN, Format.SWISS)


def validate(
    game: str,
    format: str,
    *,
    table_size: int = 2,
    matches_per_pairing: int | None = None,
    margin: float | None = None,
    opponents: Sequence[str] | None = None,
    fuel: int | None = None,
    rounds: int | None = None,
    sprt: Mapping[str, float] | None = None,
    options: Mapping[str, object] | None = None,
    clock: Clock = TOURNAMENT_CLOCK,
    rated: bool | None = None,
    description: str | None = None,
    private: bool = False,
    hosted_only: bool = False,
    max_entrants: int | None = None,
    max_entries_per_owner: int | None = None,
    entry_code: str | None = None,
) -> dict[str, Any]:
    """The fields of Terms. Raises Invalid, naming each thing that is wrong."""
    errors = _format_errors(format, table_size, rounds, sprt, max_entrants)
    if opponents and format != Format.GAUNTLET:
        errors["opponents"] = "Only a gauntlet has opponents. In the other formats, entrants play each other."
    if margin and (matches_per_pairing or format not in _WITH_MARGIN):
        errors["margin"] = "A margin takes the place of the matches per pairing, in a round robin or a Swiss."
    hosted_only = hosted_only or format == Format.GAUNTLET
    try:
        rules = get_game(game)
        all_options = rules.check_setup(table_size, {**rules.rated_options, **(options or {})})
    except BadSetup as bad:
        errors |= {"table_size" if field == "seats" else field: why for field, why in bad.errors.items()}
    try:
        test = Sprt(**sprt or {})
    except (ValueError, TypeError) as bad:
        errors["sprt"] = str(bad)
    if hosted_only and not settings.HOSTING:
        errors["format" if format == Format.GAUNTLET else "hosted_only"] = "This server does not host bots."
    if errors:
        raise Invalid(errors)
    if format == Format.GAUNTLET:
        opponents = opponents or gauntlet.default_opponents(rules.slug)
        matches_per_pairing = _gauntlet_matches(len(opponents), matches_per_pairing, table_size)
    reasons = _unrated_reasons(rules, format, all_options, clock, private)
    if rated and reasons:
        raise Invalid(reasons)
    return {
        "game": rules.slug,
        "format": format,
        "table_size": table_size,
        "matches_per_pairing": matches_per_pairing or DEFAULT_MATCHES[format],
        "margin": margin,
        "opponents": list(opponents or ()),
        "fuel": fuel,
        "rounds": rounds,
        "sprt": asdict(test) if format == Format.DUEL else None,
        "options": all_options,
        **clock._asdict(),
        "rated": rated is not False and not reasons,
        "unrated_reason": UNRATED_BY_CHOICE if rated is False else next(iter(reasons.values()), "")[:200],
        "description": description or "",
        "private": private,
        "hosted_only": hosted_only,
        "max_entrants": 2 if format == Format.DUEL else max_entrants,
        "max_entries_per_owner": max_entries_per_owner,
        # Without a code, no one else could enter a private tournament.
        "entry_code": (entry_code or "").strip() or (secrets.token_hex(5) if private else ""),
    }


def with_changes(current: Terms, changes: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments of `validate` for changed terms. What suits only the old game or format is dropped."""
    kept = current.terms() | {
        "clock": current.clock,
        "rated": False if current.unrated_reason == UNRATED_BY_CHOICE else None,
    }
    dropped = {"move_seconds", "bank_seconds", "unrated_reason"}
    if changes.get("game", current.game) != current.game:
        dropped.add("options")
    if current.margin or changes.get("margin"):
        dropped.add("matches_per_pairing")
    if changes.get("matches_per_pairing") or changes.get("format", current.format) not in _WITH_MARGIN:
        dropped.add("margin")
    if current.is_gauntlet and current.matches_per_pairing == gauntlet.default_matches(
        len(current.opponents), current.table_size
    ):
        dropped.add("matches_per_pairing")
    if (format := changes.get("format", current.format)) != current.format:
        dropped |= {"rounds", "sprt", "opponents"}
        if Format.DUEL in (format, current.format):
            dropped |= {"matches_per_pairing", "max_entrants"}
        if (
            Format.GAUNTLET in (format, current.format)
            or current.matches_per_pairing == DEFAULT_MATCHES[current.format]
        ):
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
    if (matches := terms.format_rules.most_matches(terms.setup_for(most))) > limit:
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


def _gauntlet_matches(opponents: int, given: int | None, seats: int) -> int:
    try:
        planned = gauntlet.Gauntlet("", opponents, given or gauntlet.default_matches(opponents, seats), seats)
    except ValueError as problem:
        raise Invalid({"matches_per_pairing": str(problem)}) from None
    if len(planned) > limits.GAUNTLET_MATCHES_EACH:
        most = f"An entrant may play {limits.GAUNTLET_MATCHES_EACH} matches at most"
        raise Invalid({"matches_per_pairing": f"{most}, and against {opponents} opponents this makes {len(planned)}."})
    return planned.matches


def _format_errors(
    format: str, table_size: int, rounds: int | None, sprt: object, max_entrants: int | None
) -> dict[str, str]:
    errors = {}
    if format not in Format.values:
        errors["format"] = f"Must be one of: {', '.join(Format.values)}."
    if table_size != 2 and format in _HEAD_TO_HEAD:
        errors["table_size"] = f"A {format} is played at tables of two."
    if rounds is not None and format != Format.SWISS:
        errors["rounds"] = "Only a Swiss takes a number of rounds. To play more, raise the matches per pairing."
    if sprt and format != Format.DUEL:
        errors["sprt"] = "Only a duel has a sequential test."
    if max_entrants not in (None, 2) and format == Format.DUEL:
        errors["max_entrants"] = "A duel has two entrants."
    return errors


def _unrated_reasons(game: type[Game], format: str, options: Options, clock: Clock, private: bool) -> dict[str, str]:
    if format in (Format.DUEL, Format.GAUNTLET):
        return {"rated": f"A {format} is never rated."}
    if private:
        return {"rated": "A private tournament is never rated."}
    return unrated_reasons_in_terms(game, options, clock)
