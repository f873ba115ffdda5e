"""The figures that separate entrants with equal points, and the order that they give."""

from collections.abc import Sequence

from cardhall.gauntlet import PARTS

from .records import Record


def head_to_head(entrant: int, records: Sequence[Record]) -> float:
    """Points taken from the opponents that it is tied with."""
    own = records[entrant]
    return sum((met.points for other, met in own.against.items() if records[other].parts == own.parts), 0.0)


def sonneborn_berger(entrant: int, records: Sequence[Record]) -> float:
    """The points of each opponent, times the points taken from it."""
    return sum(met.points * records[other].parts for other, met in records[entrant].against.items()) / PARTS


def buchholz(entrant: int, records: Sequence[Record], matches_per_pairing: int) -> float:
    """The points of every opponent, once for each round together. A bye is an opponent with the entrant's own."""
    own = records[entrant]
    faced = sum(met.met // matches_per_pairing * records[other].parts for other, met in own.against.items())
    return (faced + own.byes * own.parts) / PARTS


def ranking(figures: Sequence[dict[str, float]], records: Sequence[Record]) -> list[int]:
    """The entrants from first to last. A tie on every figure goes to fewer absences, and then to the better seed."""
    return sorted(
        range(len(figures)),
        key=lambda entrant: [*(-figure for figure in figures[entrant].values()), records[entrant].absences],
    )
