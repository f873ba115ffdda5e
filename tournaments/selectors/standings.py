"""Standings, brackets, duels and seasons. They come from the entrants' records, whatever the number of matches."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.core.cache import cache
from django.db.models import Count, Sum

from cardhall import gauntlet
from cardhall.stats.intervals import Estimate, win_interval
from cardhall.stats.sprt import Pairs
from players.models import Player
from tournaments.formats import Record, knockout
from tournaments.formats.duel import Duel
from tournaments.formats.tie_breaks import ranking
from tournaments.models import Entry, Schedule, Tournament

from .lists import entries

Format = Tournament.Format


@dataclass(slots=True)
class Standing:
    """A row of a tournament's standings, or of a schedule's season table."""

    rank: int
    entry: Entry
    """Its `seed` is how `record.against`, pairings and the bracket name this entrant."""
    record: Record
    plays_like: dict[str, Any] | None
    tie_breaks: dict[str, float] = field(default_factory=dict)
    yardstick: bool = False
    """A house bot that is there for comparison. It has the rank that it would have had, and moves no one else's."""
    runs: int = 1
    strength: Estimate | None = None
    share: Estimate | None = None
    against: dict[str, gauntlet.Score] | None = None
    too_close: list["Standing"] | None = field(default=None, repr=False, compare=False)
    """The others that it can't be told apart from, best first. None until a gauntlet's results are all in."""
    clearly_above: list[str] | None = None
    """The yardsticks that it is clearly ahead of."""


def of(tournament: Tournament) -> list[Standing]:
    by_seed = entries(tournament)
    records = [Record.load(entry.record) for entry in by_seed]
    figures = tournament.setup_for(len(by_seed)).tie_breaks(records)
    yardsticks = _yardsticks(tournament, by_seed)
    table: list[Standing] = []
    ranked, shared_ranks = 0, dict[int, int]()
    for seed in ranking(figures, records):
        entry, record, is_yardstick = by_seed[seed], records[seed], seed in yardsticks
        rank = shared_ranks.setdefault(record.parts, ranked + 1) if tournament.is_gauntlet else ranked + 1
        ranked += not is_yardstick
        entry.seed = seed  # until the start, its place in the order of entry
        row = Standing(rank, entry, record, entry.plays_like(tournament.game), figures[seed], is_yardstick)
        if (fitted := tournament.strengths.get(str(seed))) and _measures_present_version(tournament, entry):
            row.strength = Estimate(*fitted)
        if tournament.format == Format.ROUND_ROBIN and record.played:
            row.share = Estimate(record.points / record.played, *win_interval(record.points, record.played))
        table.append(row)
    if tournament.is_gauntlet and tournament.started_at:
        _add_marks(tournament, table)
    return table


def _yardsticks(tournament: Tournament, by_seed: Sequence[Entry]) -> set[int]:
    """House bots are real rivals in the server's own leagues, in a bracket, and for a lone bot in an open event."""
    house = {seed for seed, entry in enumerate(by_seed) if entry.player.is_house}
    if len(by_seed) - len(house) < (1 if tournament.hosted_only else 2):
        return set()
    if tournament.format in (Format.KNOCKOUT, Format.DUEL):
        return set()
    return set() if tournament.schedule and tournament.schedule.creator_id is None else house


def _add_marks(tournament: Tournament, table: Sequence[Standing]) -> None:
    marks = [tournament.gauntlet.mark(row.record.points_by_leg) for row in table]
    yardsticks = {row.entry.name: mark for row, mark in zip(table, marks, strict=True) if row.yardstick}
    for row, mark in zip(table, marks, strict=True):
        row.share = mark.total.share if mark.total.played else None
        row.against = dict(zip(tournament.opponents, mark.against, strict=True))
        row.clearly_above = [name for name, theirs in yardsticks.items() if mark.lead_over(theirs).low > 0]
    if tournament.over and tournament.done == tournament.paired:
        # Comparing every two of 200 entrants takes half a second.
        key = f"too-close:{tournament.pk}:{tournament.revision}:{len(table)}"
        close = cache.get_or_set(key, lambda: gauntlet.too_close(marks), 3600) or ()
        for row, places in zip(table, close, strict=True):
            row.too_close = [table[place] for place in sorted(places) if not table[place].yardstick]


def bracket(tournament: Tournament) -> list[list[knockout.Series]]:
    """Each round's series, to the final. Empty unless this is a knockout that has begun."""
    if tournament.format != Format.KNOCKOUT or not tournament.started_at:
        return []
    return knockout.bracket(tournament.setup, [Record.load(entry.record) for entry in entries(tournament)])


def _measures_present_version(tournament: Tournament, entry: Entry) -> bool:
    """A tournament that is over keeps the figures of the version that played it."""
    return tournament.over or not entry.outdated


def season(schedule: Schedule) -> list[Standing]:
    """The results of all its runs, added up, by points and then wins. Bots that are level on both share a rank."""
    entered = Entry.objects.filter(tournament__schedule=schedule)
    if not schedule.private:  # a run from when the schedule was private stays private
        entered = entered.filter(tournament__private=False)
    sums = {f"all_{name}": Sum(name) for name in Entry.TOTALS}
    rows = entered.values("player").annotate(runs=Count("*"), **sums).order_by("-all_parts", "-all_wins", "player")
    players = Player.objects.select_related("owner").in_bulk([row["player"] for row in rows])
    versions = entered.exclude(hosted_version=None).order_by("id")
    copies = {  # of the latest of each bot's versions here that plays like another bot
        player_id: like[game]
        for player_id, game, like in versions.values_list("player", "tournament__game", "hosted_version__plays_like")
        if game in like
    }
    ranks: dict[tuple[int, int], int] = {}
    table = []
    for place, row in enumerate(rows, 1):
        record = Record(**{name: row[f"all_{name}"] for name in Entry.TOTALS})
        rank = ranks.setdefault((record.parts, record.wins), place)
        entry = Entry(player=players[row["player"]])  # it stands for all of the bot's entries, and is never saved
        table.append(Standing(rank, entry, record, copies.get(entry.player_id), runs=row["runs"]))
    return table


def duel_course(tournament: Tournament) -> list[Duel]:
    """The test at its start, after each stage, and last as it stands now. Empty unless this is a duel that has begun.

    The test starts again when a bot changes version, so only the matches of the present versions are in it.
    """
    if tournament.format != Tournament.Format.DUEL or not tournament.started_at:
        return []
    both, setup = entries(tournament), tournament.setup
    if not all(_measures_present_version(tournament, entry) for entry in both):
        return [Duel(setup.sprt, 0, 0)]
    course = [Duel.of(setup, [Record.load(entry.record) for entry in both])]
    for _, points, opponent_points, *counts in reversed([[0, 0, 0], *tournament.trace]):
        earlier = Duel(setup.sprt, points, opponent_points, Pairs(*counts) if setup.paired else None)
        if earlier.matches < course[-1].matches:
            course.append(earlier)
    return course[::-1]
