"""Standings as CSV."""

from collections.abc import Sequence

from common.spreadsheet import as_csv, as_text
from players.models import Player

from .formats import Record
from .models import Student
from .selectors.standings import SeasonStanding, Standing

_TOTALS = ("played", "wins", "draws", "losses", "points", "byes", "absences")


def standings_csv(table: Sequence[Standing], students: Sequence[Student] = ()) -> str:
    """New columns go at the end, so that sheets which read them by position keep working."""
    tie_breaks = [name for name in (table[0].tie_breaks if table else ()) if name not in _TOTALS]
    strength = ["strength", "strength_low", "strength_high"]
    headings = ["rank", "player", *_TOTALS, *tie_breaks, "seed", "version", "withdrawn", *strength]
    headings += ["owner", "version_number", *(_marks(table[0], table) if table else ())]
    rows = (
        [
            row.rank,
            as_text(row.entry.name),
            *_totals(row.record),
            *(f"{row.tie_breaks[name]:.10g}" for name in tie_breaks),
            row.seed + 1,
            as_text(row.entry.version),
            row.entry.withdrawn,
            *([f"{figure:.1f}" for figure in row.strength] if row.strength else [""] * 3),
            _owner(row.entry.player),
            row.entry.version_number,
            *_marks(row, table).values(),
        ]
        for row in table
    )
    if not students:
        return as_csv([headings, *rows])
    # Each student has a row, entered or not.
    by_owner = {each.owner_id: each for each in students if each.owner_id}
    owners = [row.entry.player.owner_id for row in table]
    named = [[*row, *_names(by_owner.get(owner or 0))] for row, owner in zip(rows, owners, strict=True)]
    absent = [
        [*[""] * len(headings), *_names(each)] for each in students if not each.owner_id or each.owner_id not in owners
    ]
    return as_csv([[*headings, "name", "student_id", "email"], *named, *absent])


def _names(student: Student | None) -> list[str]:
    return [as_text(text) for text in (student.name, student.student_id, student.email)] if student else [""] * 3


def season_csv(table: Sequence[SeasonStanding]) -> str:
    rows: list[list[object]] = [["rank", "player", *_TOTALS, "runs", "owner", "plays_like"]]
    for row in table:
        like = row.plays_like and row.plays_like["bot"]
        rows.append([row.rank, as_text(row.player.name), *_totals(row.record), row.runs, _owner(row.player), like])
    return as_csv(rows)


def _marks(row: Standing, table: Sequence[Standing]) -> dict[str, object]:
    """By heading. Every row of a table has the same headings."""
    shares = [f"{figure:.4f}" for figure in row.share] if row.share else [""] * 3
    marks: dict[str, object] = dict(zip(("share", "share_low", "share_high"), shares, strict=True))
    like = row.plays_like or {}
    marks |= {"plays_like": like.get("bot"), "plays_like_share": like.get("share"), "yardstick": row.yardstick}
    if row.against is None:
        return marks
    marks["too_close"] = as_text(" ".join(other.entry.name for other in row.too_close or ()))
    for name, result in row.against.items():
        marks[f"against {name}"] = f"{result.points:.10g}"
        marks[f"clearly beat {name}"] = result.clearly_beaten
    for name in (other.entry.name for other in table if other.yardstick):
        marks[f"clearly above {name}"] = name in (row.clearly_above or ())
    return marks


def _totals(record: Record) -> list[str]:
    return [f"{getattr(record, name):.10g}" for name in _TOTALS]


def _owner(bot: Player) -> str:
    return as_text(bot.owner.name) if bot.owner else ""
