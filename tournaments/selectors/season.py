"""A schedule's season table: the results of all its runs, added up."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Sum

from players.models import Player
from tournaments.formats import Record
from tournaments.models import Entry, Schedule


@dataclass(frozen=True, slots=True)
class SeasonStanding:
    rank: int
    player: Player
    runs: int
    record: Record
    plays_like: dict[str, Any] | None
    """Of the latest of its versions here that plays like another bot."""


def season(schedule: Schedule) -> list[SeasonStanding]:
    """By points, then wins. Bots that are level on both share a rank."""
    entries = Entry.objects.filter(tournament__schedule=schedule)
    if not schedule.private:  # a run from when the schedule was private stays private
        entries = entries.filter(tournament__private=False)
    sums = {f"all_{name}": Sum(name) for name in Entry.TOTALS}
    rows = list(
        entries.values("player").annotate(runs=Count("*"), **sums).order_by("-all_parts", "-all_wins", "player")
    )
    players = Player.objects.select_related("owner").in_bulk([row["player"] for row in rows])
    versions = entries.exclude(hosted_version=None).order_by("id")
    copies = {
        player_id: like[game]
        for player_id, game, like in versions.values_list("player", "tournament__game", "hosted_version__plays_like")
        if game in like
    }
    ranks: dict[tuple[int, int], int] = {}
    table = []
    for place, row in enumerate(rows, 1):
        record = Record(**{name: row[f"all_{name}"] for name in Entry.TOTALS})
        rank = ranks.setdefault((record.parts, record.wins), place)
        table.append(SeasonStanding(rank, players[row["player"]], row["runs"], record, copies.get(row["player"])))
    return table
