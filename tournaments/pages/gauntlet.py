"""A gauntlet's standings, laid out for its page."""

from functools import partial
from typing import Any, NamedTuple

from tournaments import selectors
from tournaments.models import Tournament
from tournaments.selectors import Standing

_NAMES_SHOWN = 3


class Reference(NamedTuple):
    """How many of the entrants are clearly better than one opponent, or than one yardstick."""

    words: str
    name: str
    entrants: int


def context_of(tournament: Tournament) -> dict[str, Any]:
    """The template calls `marks` only if it has none cached. Their key changes 200 times as the gauntlet runs."""
    progress = tournament.revision if tournament.over else 200 * tournament.done // max(1, tournament.total)
    return {"marks": partial(_marks, tournament), "marks_key": (tournament.status, tournament.entrant_count, progress)}


def _marks(tournament: Tournament) -> dict[str, Any]:
    standings = selectors.standings(tournament)
    ranked = [row for row in standings if not row.yardstick]
    references = [
        Reference("clearly beat", name, sum(row.against[name].clearly_beaten for row in ranked if row.against))
        for name in tournament.opponents
    ]
    references += [
        Reference("clearly scored above", name, sum(name in (row.clearly_above or ()) for row in ranked))
        for name in (row.entry.name for row in standings if row.yardstick)
    ]
    return {
        "rows": [(row, _too_close_in_words(row, len(ranked))) for row in standings],
        "ranked_count": len(ranked),
        "references": references,
    }


def _too_close_in_words(row: Standing, ranked: int) -> str:
    if row.too_close is None or (ranked == 1 and not row.yardstick):
        return ""
    if not row.too_close:
        return "Told apart from every other bot"
    if len(row.too_close) <= _NAMES_SHOWN:
        return f"Can't be told apart from {', '.join(other.entry.name for other in row.too_close)}"
    best, worst = row.too_close[0].rank, row.too_close[-1].rank
    ranks = f"{best} to {worst}" if best < worst else best
    return f"Can't be told apart from {len(row.too_close)} others, ranked {ranks}"
