"""A tournament's results, laid out for its page: a cross table, a bracket, or a duel's plot."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ratings.pages import charts
from tournaments import selectors
from tournaments.formats import knockout
from tournaments.formats.records import Meetings
from tournaments.models import Tournament
from tournaments.selectors import Standing

CROSS_TABLE_SIZE = 24
_LAST_ROUNDS = ("Final", "Semi-finals", "Quarter-finals")


class Side(NamedTuple):
    name: str | None
    seed: int | None
    points: float | None
    won: bool


def of(tournament: Tournament) -> dict[str, Any]:
    standings = selectors.standings(tournament)
    shown: dict[str, Any] = {
        "standings": list(zip(standings, charts.bars([s.strength for s in standings]), strict=True))
    }
    if tournament.format == Tournament.Format.KNOCKOUT:
        shown["bracket"] = _bracket(tournament, sorted(standings, key=lambda standing: standing.seed))
    elif tournament.format == Tournament.Format.DUEL:
        shown["duel"] = _duel(tournament, sorted(standings, key=lambda standing: standing.seed))
    else:
        shown["cross_table"] = _cross_table(standings[:CROSS_TABLE_SIZE])
    return shown


def _cross_table(leaders: Sequence[Standing]) -> list[tuple[Standing, list[Meetings | None]]]:
    return [(row, [None if other is row else row.record.versus(other.seed) for other in leaders]) for row in leaders]


def _bracket(tournament: Tournament, by_seed: Sequence[Standing]) -> list[tuple[str, list[list[Side]]]]:
    def sides(series: knockout.Series) -> list[Side]:
        return [
            Side(None, None, None, False)
            if seed is None
            else Side(
                by_seed[seed].entry.player.name, seed + 1, points if series.played else None, seed == series.winner
            )
            for seed, points in zip(series.sides, series.points, strict=True)
        ]

    rounds = knockout.bracket(tournament.plan, [standing.record for standing in by_seed])
    titles = dict(zip(range(len(rounds), 0, -1), _LAST_ROUNDS, strict=False))
    return [(titles.get(n, f"Round {n}"), [sides(series) for series in places]) for n, places in enumerate(rounds, 1)]


def _duel(tournament: Tournament, by_seed: Sequence[Standing]) -> dict[str, Any]:
    trace = selectors.duel(tournament)
    points = [charts.Point(test.matches, test.llr, f"After {test.matches} matches: {test.llr:+.2f}") for test in trace]
    lower, upper = trace[-1].sprt.bounds
    return {
        "now": trace[-1],
        "first": by_seed[0].entry.player.name,
        "second": by_seed[1].entry.player.name,
        "plot": charts.plot(points, {"Stronger": upper, "Not stronger": lower}),
    }
