"""A schedule's season table: the results of all its runs, added up."""

from dataclasses import dataclass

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
    ranks: dict[tuple[int, int], int] = {}
    table = []
    for place, row in enumerate(rows, 1):
        record = Record(**{name: row[f"all_{name}"] for name in Entry.TOTALS})
        rank = ranks.setdefault((record.parts, record.wins), place)
        table.append(SeasonStanding(rank, players[row["player"]], row["runs"], record))
    return table
