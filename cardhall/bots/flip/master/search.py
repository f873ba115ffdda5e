"""Looking ahead in Flip, where both seats choose at once."""

from collections.abc import Sequence
from typing import Final

from .model import Play, Position, outcomes, plays
from .network import FlipNetwork

_BEST_REPLY: Final = 0.4  # how often the other seat is taken to find its best play, and otherwise to make any


class Search:
    def __init__(self, network: FlipNetwork) -> None:
        self.work = 0
        self._value = network.value

    def values(self, position: Position, own: Sequence[Play], beats: int) -> list[float]:
        """What each of this seat's plays is worth."""
        grid = self.grid(position, own, beats)
        reply = best_plays(grid)[1]
        return [_BEST_REPLY * row[reply] + (1 - _BEST_REPLY) * sum(row) / len(row) for row in grid]

    def grid(self, position: Position, own: Sequence[Play], beats: int) -> list[list[float]]:
        """The worth of each of these plays against each of the other seat's."""
        replies, grid = plays(*position[1:]), []
        for play in own:
            row = []
            for reply in replies:
                ends = [self._worth(after, beats - 1) for after in outcomes(position, play, reply)]
                row.append(sum(ends) / len(ends))
            grid.append(row)
        return grid

    def _worth(self, position: Position, beats: int) -> float:
        mine, theirs, first, second = position
        if beats and mine and theirs and first != second:
            grid = self.grid(position, plays(mine, first, second), beats)
            play, reply = best_plays(grid)
            return grid[play][reply]
        self.work += 1
        return self._value(position)


def best_plays(grid: Sequence[Sequence[float]]) -> tuple[int, int]:
    """The place of each seat's play that does best against all of the other's."""
    own, other = list(map(sum, grid)), list(map(sum, zip(*grid, strict=True)))
    return own.index(max(own)), other.index(min(other))
