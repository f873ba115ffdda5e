"""A duel's sequential test, as it stands and as it went."""

from dataclasses import dataclass

from cardhall.stats import Estimate, Pairs, Sprt, elo_difference
from tournaments.formats import Record
from tournaments.formats.duel import evidence, pairs
from tournaments.models import Tournament

from .lists import entries
from .standings import measures_present_version


@dataclass(frozen=True, slots=True)
class Duel:
    """A duel's test, of its first entrant against its second."""

    sprt: Sprt
    points: float
    opponent_points: float
    pairs: Pairs | None = None
    """What the test goes by, if each deal is played from both seats."""

    @property
    def matches(self) -> int:
        return round(self.points + self.opponent_points)

    @property
    def llr(self) -> float:
        return self.sprt.llr_of_pairs(self.pairs) if self.pairs else self.sprt.llr(self.points, 0, self.opponent_points)

    @property
    def elo(self) -> Estimate:
        return self.pairs.elo if self.pairs else elo_difference(self.points, 0, self.opponent_points)

    @property
    def verdict(self) -> str | None:
        return self.sprt.verdict_at(self.llr)


def duel(tournament: Tournament) -> list[Duel]:
    """The test at its start, after each stage, and last as it stands now. Empty unless this is a duel that has begun.

    The test starts again when a bot changes version, so only the matches of the present versions are in it.
    """
    if tournament.format != Tournament.Format.DUEL or not tournament.started_at:
        return []
    both, setup = entries(tournament), tournament.setup
    if not all(measures_present_version(tournament, entry) for entry in both):
        return [Duel(setup.sprt, 0, 0)]
    records = [Record.load(entry.record) for entry in both]
    points, _, opponent_points = evidence(records)
    course = [Duel(setup.sprt, points, opponent_points, pairs(records) if setup.paired else None)]
    for _, points, opponent_points, *counts in reversed([[0, 0, 0], *tournament.trace]):
        earlier = Duel(setup.sprt, points, opponent_points, Pairs(*counts) if setup.paired else None)
        if earlier.matches < course[-1].matches:
            course.append(earlier)
    return course[::-1]
