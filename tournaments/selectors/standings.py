"""How a tournament stands. It all comes from the entrants' records, whatever the number of matches."""

from dataclasses import dataclass

from cardhall.stats import Estimate, Sprt, elo_difference
from tournaments.formats import Record, knockout
from tournaments.formats.duel import evidence
from tournaments.formats.tie_breaks import ranking
from tournaments.models import Entry, Tournament

from .events import field


@dataclass(frozen=True, slots=True)
class Standing:
    rank: int
    seed: int
    """From 0. It is how `record.against`, pairings and the bracket name this entrant."""
    entry: Entry
    record: Record
    tie_breaks: dict[str, float]
    strength: Estimate | None


@dataclass(frozen=True, slots=True)
class Duel:
    """A duel's test, of its first entrant against its second."""

    sprt: Sprt
    matches: int
    points: float
    opponent_points: float

    @property
    def llr(self) -> float:
        return self.sprt.llr(self.points, 0, self.opponent_points)

    @property
    def elo(self) -> Estimate:
        return elo_difference(self.points, 0, self.opponent_points)

    @property
    def verdict(self) -> str | None:
        return self.sprt.verdict(self.points, 0, self.opponent_points)


def standings(tournament: Tournament) -> list[Standing]:
    entries = field(tournament)
    records = [Record.load(entry.record) for entry in entries]
    figures = tournament.system.tie_breaks(tournament.plan_for(len(entries)), records)
    table = []
    for rank, seed in enumerate(ranking(figures), 1):
        entry, fitted = entries[seed], tournament.strengths.get(str(seed))
        # A tournament that is over keeps the strength of the version that played it.
        current = fitted and (tournament.over or entry.version == entry.player.version)
        table.append(Standing(rank, seed, entry, records[seed], figures[seed], Estimate(*fitted) if current else None))
    return table


def bracket(tournament: Tournament) -> list[list[knockout.Series]]:
    """Each round's series, to the final. Empty unless this is a knockout that has begun."""
    if tournament.format != Tournament.Format.KNOCKOUT or not tournament.started_at:
        return []
    return knockout.bracket(tournament.plan, [Record.load(entry.record) for entry in field(tournament)])


def duel(tournament: Tournament) -> list[Duel]:
    """The test at the start, after each wave, and last as it stands now. Empty unless this is a duel that has begun."""
    if tournament.format != Tournament.Format.DUEL or not tournament.started_at:
        return []
    points, _, opponent_points = evidence([Record.load(entry.record) for entry in field(tournament)])
    past = [point for point in [[0, 0, 0], *tournament.trace] if point[0] < tournament.done]
    sprt = tournament.plan.sprt
    return [Duel(sprt, *point) for point in [*past, [tournament.done, points, opponent_points]]]
