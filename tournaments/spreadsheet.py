"""Standings as CSV. New columns go at the end, so that sheets which read them by position keep working."""

from collections.abc import Sequence
from itertools import zip_longest

from cardhall.stats.intervals import Estimate
from common.spreadsheet import as_csv, as_text

from .models import Student
from .selectors.standings import Standing

Columns = dict[str, Sequence[object]]
_TOTALS = ("played", "wins", "draws", "losses", "points", "byes", "absences")


def standings_csv(table: Sequence[Standing], students: Sequence[Student] = ()) -> str:
    columns = _totals(table)
    for name in table[0].tie_breaks if table else ():
        columns[name] = [f"{row.tie_breaks[name]:.10g}" for row in table]
    columns |= {
        "seed": [row.entry.seed + 1 for row in table],
        "version": [as_text(row.entry.version) for row in table],
        "withdrawn": [row.entry.withdrawn for row in table],
        **_estimates("strength", [row.strength for row in table], ".1f"),
        "owner": _owners(table),
        "version_number": [row.entry.version_number for row in table],
        **_estimates("share", [row.share for row in table], ".4f"),
        "plays_like": _plays_like(table, "bot"),
        "plays_like_share": _plays_like(table, "share"),
        "yardstick": [row.yardstick for row in table],
    }
    if against := [row.against for row in table if row.against]:
        columns["too_close"] = [as_text(" ".join(other.entry.name for other in row.too_close or ())) for row in table]
        for name in against[0]:
            columns[f"against {name}"] = [f"{scores[name].points:.10g}" for scores in against]
            columns[f"clearly beat {name}"] = [scores[name].clearly_beaten for scores in against]
        for name in (row.entry.name for row in table if row.yardstick):
            columns[f"clearly above {name}"] = [name in (row.clearly_above or ()) for row in table]
    if students:
        owners = [row.entry.player.owner_id or 0 for row in table]
        by_owner = {each.owner_id: each for each in students}
        # Each student has a row, entered or not.
        listed = [*map(by_owner.get, owners), *(each for each in students if each.owner_id not in owners)]
        for name in ("name", "student_id", "email"):
            columns[name] = [student and as_text(getattr(student, name)) for student in listed]
    return _written(columns)


def season_csv(table: Sequence[Standing]) -> str:
    own: Columns = {"runs": [row.runs for row in table], "owner": _owners(table)}
    return _written(_totals(table) | own | {"plays_like": _plays_like(table, "bot")})


def _totals(table: Sequence[Standing]) -> Columns:
    totals = {name: [f"{getattr(row.record, name):.10g}" for row in table] for name in _TOTALS}
    return {"rank": [row.rank for row in table], "player": [as_text(row.entry.name) for row in table], **totals}


def _estimates(name: str, estimates: Sequence[Estimate | None], places: str) -> Columns:
    headings = (name, f"{name}_low", f"{name}_high")
    return {heading: [each and f"{each[part]:{places}}" for each in estimates] for part, heading in enumerate(headings)}


def _owners(table: Sequence[Standing]) -> list[str]:
    return [as_text(str(row.entry.player.owner or "")) for row in table]


def _plays_like(table: Sequence[Standing], part: str) -> list[object]:
    return [row.plays_like and row.plays_like[part] for row in table]


def _written(columns: Columns) -> str:
    return as_csv([columns, *zip_longest(*columns.values())])
