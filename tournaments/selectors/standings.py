"""Standings, brackets and duels. They are computed from the entrants' records, whatever the number of matches."""

from dataclasses import dataclass

from cardhall.stats import Estimate, Sprt, elo_difference
from tournaments.formats import Record, knockout
from tournaments.formats.duel import evidence
from tournaments.formats.tie_breaks import ranking
from tournaments.models import Entry, Tournament

from .lists import entries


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
    points: float
    opponent_points: float

    @property
    def matches(self) -> int:
        return round(self.points + self.opponent_points)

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
    by_seed = entries(tournament)
    records = [Record.load(entry.record) for entry in by_seed]
    figures = tournament.format_rules.tie_breaks(tournament.setup_for(len(by_seed)), records)
    table = []
    for rank, seed in enumerate(ranking(figures, records), 1):
        entry, fitted = by_seed[seed], tournament.strengths.get(str(seed))
        current = fitted and _measures_present_version(tournament, entry)
        table.append(Standing(rank, seed, entry, records[seed], figures[seed], Estimate(*fitted) if current else None))
    return table


def bracket(tournament: Tournament) -> list[list[knockout.Series]]:
    """Each round's series, to the final. Empty unless this is a knockout that has begun."""
    if tournament.format != Tournament.Format.KNOCKOUT or not tournament.started_at:
        return []
    return knockout.bracket(tournament.setup, [Record.load(entry.record) for entry in entries(tournament)])


def duel(tournament: Tournament) -> list[Duel]:
    """The test at its start, after each stage, and last as it stands now. Empty unless this is a duel that has begun.

    The test starts again when a bot changes version, so only the matches of the present versions are in it.
    """
    if tournament.format != Tournament.Format.DUEL or not tournament.started_at:
        return []
    both, sprt = entries(tournament), tournament.setup.sprt
    if not all(_measures_present_version(tournament, entry) for entry in both):
        return [Duel(sprt, 0, 0)]
    points, _, opponent_points = evidence([Record.load(entry.record) for entry in both])
    course = [Duel(sprt, points, opponent_points)]
    for _, *score in reversed([[0, 0, 0], *tournament.trace]):
        if (earlier := Duel(sprt, *score)).matches < course[-1].matches:
            course.append(earlier)
    return course[::-1]


def _measures_present_version(tournament: Tournament, entry: Entry) -> bool:
    """A tournament that is over keeps the figures of the version that played it."""
    return tournament.over or not entry.outdated
