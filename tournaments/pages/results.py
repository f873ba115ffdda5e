"""A tournament's results, laid out for its page: standings or marks, and a cross table, a bracket or a duel's plot."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from django.db.models import Q

from games.models import Match
from ratings.pages import charts
from tournaments.formats import knockout, swiss
from tournaments.models import Pairing, Tournament
from tournaments.selectors import standings
from tournaments.selectors.standings import Standing

CROSS_TABLE_SIZE = 24
_NAMES_SHOWN = 3
_LAST_ROUNDS = ("Final", "Semi-finals", "Quarter-finals")
# The figures that rank entrants: each one's heading, and what it means.
_FIGURES = {
    "rounds_won": ("Rounds won", "A bye counts as one, unless the bot never came to a match."),
    "points": ("Points", "1 for a win and ½ for a draw. At a bigger table, the share of its opponents that it beat."),
    "head_to_head": ("Head-to-head", "The points that it took from the bots that it is level with."),
    "buchholz": ("Buchholz", "Its opponents' points, added up: higher means that it met stronger bots."),
    "sonneborn_berger": ("Sonneborn–Berger", "Each opponent's points times the points taken from it, added up."),
    "wins": ("Wins", "The matches that it won outright."),
}


class Side(NamedTuple):
    name: str | None
    seed: int | None = None
    points: float | None = None
    won: bool = False
    remark: str = ""


def context_of(tournament: Tournament) -> dict[str, Any]:
    if tournament.is_gauntlet:
        return _gauntlet_context(tournament)
    table = standings.of(tournament)
    by_seed = sorted(table, key=lambda standing: standing.entry.seed)
    context: dict[str, Any] = {
        "standings": list(zip(table, charts.bars([s.strength for s in table]), strict=True)),
        "figures": [(name, *_FIGURES[name]) for name in table[0].tie_breaks],
        "any_walkover": any(standing.record.absences for standing in table),
        "any_share": any(standing.share for standing in table),
        "any_yardstick": any(standing.yardstick for standing in table),
        "any_bye": any(standing.record.byes for standing in table),
    }
    if tournament.format == Tournament.Format.KNOCKOUT:
        return context | {"bracket": _bracket(tournament, by_seed)}
    if tournament.format == Tournament.Format.DUEL:
        return context | {"duel": _duel(tournament, by_seed)}
    if tournament.format == Tournament.Format.SWISS:
        context["round_count"] = swiss.round_count(tournament.setup)
    leaders = table[:CROSS_TABLE_SIZE]
    cells = [[None if other is row else row.record.versus(other.entry.seed) for other in leaders] for row in leaders]
    return context | {"cross_table": list(zip(leaders, cells, strict=True))}


def _bracket(tournament: Tournament, by_seed: Sequence[Standing]) -> list[tuple[str, list[list[Side]]]]:
    absences: Counter[tuple[int, int]] = Counter()
    voided: set[tuple[int, int]] = set()
    for pairing in tournament.pairings.filter(Q(status=Pairing.Status.WALKOVER) | Q(match__status=Match.Status.VOID)):
        absences.update((pairing.round, seed) for seed in pairing.absent)
        if pairing.status == Pairing.Status.PLAYED:
            voided.update((pairing.round, seed) for seed in pairing.seeds)

    def remark(number: int, series: knockout.Series, seed: int) -> str:
        if absent := absences[number, seed]:
            reason = "withdrew" if by_seed[seed].entry.has_left else "offline"
            return reason if absent == series.played else f"{reason} for {absent}"
        if seed != series.winner or not series.played:
            return ""
        if series.points[0] == series.points[1]:
            return "level, better seed"
        if any(absences[number, side] for side in series.sides if side is not None):
            return "by walkover"
        return "a match was voided later" if (number, seed) in voided else ""

    def side(number: int, series: knockout.Series, seed: int | None, points: float) -> Side:
        if seed is None:
            return Side(None, remark="To be decided" if not series.decided else "Bye" if number == 1 else "No one came")
        shown = points if series.played else None
        return Side(by_seed[seed].entry.name, seed + 1, shown, seed == series.winner, remark(number, series, seed))

    rounds = knockout.bracket(tournament.setup, [standing.record for standing in by_seed])
    titles = dict(zip(range(len(rounds), 0, -1), _LAST_ROUNDS, strict=False))
    return [
        (
            titles.get(number, f"Round {number}"),
            [[side(number, series, *each) for each in zip(series.sides, series.points, strict=True)] for series in row],
        )
        for number, row in enumerate(rounds, 1)
    ]


def _duel(tournament: Tournament, by_seed: Sequence[Standing]) -> dict[str, Any]:
    trace = standings.duel_course(tournament)
    points = [charts.Point(test.matches, test.llr, f"After {test.matches} matches: {test.llr:+.2f}") for test in trace]
    lower, upper = trace[-1].sprt.bounds
    first = by_seed[0].record
    return {
        "now": trace[-1],
        "first": by_seed[0].entry.name,
        "second": by_seed[1].entry.name,
        "plot": charts.plot(points, {"Stronger": upper, "Not stronger": lower}),
        "outdated": max(0, first.played - first.absences - first.walkover_wins - trace[-1].matches),
    }


def _gauntlet_context(tournament: Tournament) -> dict[str, Any]:
    """The template calls `marks` only if it has none cached. Their key changes 200 times as the gauntlet runs."""
    progress = tournament.revision if tournament.over else 200 * tournament.done // max(1, tournament.total)
    return {"marks": partial(_marks, tournament), "marks_key": (tournament.status, tournament.entrant_count, progress)}


def _marks(tournament: Tournament) -> dict[str, Any]:
    table = standings.of(tournament)
    ranked = [row for row in table if not row.yardstick]
    # How many of the entrants are clearly better than each opponent, and than each yardstick.
    references = [
        ("clearly beat", name, sum(row.against[name].clearly_beaten for row in ranked if row.against))
        for name in tournament.opponents
    ]
    references += [
        ("clearly scored above", name, sum(name in (row.clearly_above or ()) for row in ranked))
        for name in (row.entry.name for row in table if row.yardstick)
    ]
    return {
        "rows": [(row, _too_close_in_words(row, len(ranked))) for row in table],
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
