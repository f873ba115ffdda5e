"""Standings as CSV."""

import csv
import io
import re
from collections.abc import Sequence

from .selectors import Standing

_TOTALS = ("played", "wins", "draws", "losses", "points", "byes", "absences")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# What a spreadsheet would take for a formula, a number, a date or a truth value.
_NOT_TEXT = re.compile(rf"[^a-z]|(true|false)$|{_MONTH}[-/., ]*\d", re.IGNORECASE)


def as_text(text: str) -> str:
    return f"'{text}" if _NOT_TEXT.match(text) else text


def standings_csv(table: Sequence[Standing]) -> str:
    tie_breaks = [name for name in (table[0].tie_breaks if table else ()) if name not in _TOTALS]
    out = io.StringIO()
    writer = csv.writer(out)
    strength = ["strength", "strength_low", "strength_high"]
    writer.writerow(["rank", "player", *_TOTALS, *tie_breaks, "seed", "version", "withdrawn", *strength])
    for row in table:
        figures = [*(getattr(row.record, name) for name in _TOTALS), *(row.tie_breaks[name] for name in tie_breaks)]
        writer.writerow(
            [
                row.rank,
                as_text(row.entry.player.name),
                *(f"{figure:.10g}" for figure in figures),
                row.seed + 1,
                as_text(row.entry.version),
                str(row.entry.withdrawn).lower(),
                *([f"{figure:.1f}" for figure in row.strength] if row.strength else [""] * 3),
            ]
        )
    return out.getvalue()
