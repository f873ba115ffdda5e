"""A ladder as CSV."""

import csv
import io
from collections.abc import Sequence

from common.spreadsheet import as_text

from .selectors import LadderRow

_TOTALS = ("matches", "wins", "draws", "losses")


def ladder_csv(rows: Sequence[LadderRow]) -> str:
    out = io.StringIO()
    writer = csv.writer(out)
    strength = ["strength_rank", "strength", "strength_low", "strength_high", "placed"]
    writer.writerow(
        ["rank", "player", "owner", "kind", "version", "rating", *_TOTALS, "provisional", *strength, "plays_like"]
    )
    for row in rows:
        player = row.rating.player
        writer.writerow(
            [
                row.rating_rank,
                as_text(player.name),
                as_text(player.owner.name if player.owner else ""),
                player.kind,
                as_text(player.version),
                f"{row.rating.rating:.1f}",
                *(getattr(row.rating, total) for total in _TOTALS),
                str(row.rating.provisional).lower(),
                row.strength_rank,
                *([f"{figure:.1f}" for figure in row.strength.estimate] if row.strength else [""] * 3),
                str(row.placed).lower(),
                row.plays_like["bot"] if row.plays_like else "",
            ]
        )
    return out.getvalue()
