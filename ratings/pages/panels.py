"""What a player's pages show of its ratings: a card for each game, and a bot's versions side by side."""

from typing import NamedTuple

from cardhall.rules import GAMES
from players.models import Player
from ratings import selectors
from ratings.matchmaker import FEWEST_MATCHES, TARGET_MARGIN
from ratings.selectors import LadderRow, VersionStrength

from . import charts


class Card(NamedTuple):
    game: str
    row: LadderRow | None
    """None before its first rated match of the game."""
    placement: str
    """One of `selectors.placement_states`, or empty if the ladder has no matches to deal it."""

    @property
    def progress(self) -> int:
        """Roughly how much of its placement is done, in per cent. An interval narrows with the root of the matches."""
        strength = self.row.strength if self.row else None
        if strength is None:
            return 0
        narrowed = (TARGET_MARGIN / max(strength.margin, TARGET_MARGIN)) ** 2
        return round(100 * min(narrowed, strength.matches / FEWEST_MATCHES))


class VersionTable(NamedTuple):
    game: str
    rows: list[tuple[VersionStrength, charts.Bar | None]]


def cards(player: Player) -> list[Card]:
    """For each installed game that the player has played rated, or that the ladder is to place it in."""
    rows = {row.rating.game: row for row in selectors.player_ratings(player)}
    placing = selectors.placement_states(player)
    return [Card(game, rows.get(game), placing.get(game, "")) for game in GAMES if game in rows or game in placing]


def version_tables(player: Player) -> list[VersionTable]:
    versions, tables = selectors.version_strengths(player), []
    for game in GAMES:
        if of_game := [version for version in versions if version.game == game]:
            bars = charts.bars([version.strength.estimate if version.strength else None for version in of_game])
            tables.append(VersionTable(game, list(zip(of_game, bars, strict=True))))
    return tables
