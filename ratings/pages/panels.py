"""What pages show of ratings: a card for each game, a bot's versions side by side, and who beats whom."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import F

from cardhall.rules import GAMES
from cardhall.stats.intervals import win_interval
from players.models import Player
from ratings import selectors
from ratings.matchmaker import FEWEST_MATCHES, TARGET_MARGIN
from ratings.models import HeadToHead
from ratings.selectors import LadderRow, VersionStrength

from . import charts

MOST_OPPONENTS = 200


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


def cards(player: Player) -> list[Card]:
    """For each installed game that the player has played rated, or that the ladder is to place it in."""
    rows = {row.rating.game: row for row in selectors.player_ratings(player)}
    placing = selectors.placement_states(player)
    return [Card(game, rows.get(game), placing.get(game, "")) for game in GAMES if game in rows or game in placing]


def version_tables(player: Player) -> dict[str, list[tuple[VersionStrength, charts.Bar | None]]]:
    """By game."""
    versions, tables = selectors.version_strengths(player), {}
    for game in GAMES:
        if of_game := [version for version in versions if version.game == game]:
            bars = charts.bars([version.strength.estimate if version.strength else None for version in of_game])
            tables[game] = list(zip(of_game, bars, strict=True))
    return tables


class Share(NamedTuple):
    """What one player took from another, with half a point for a draw."""

    points: float
    matches: int

    @property
    def per_cent(self) -> float:
        return 100 * self.points / self.matches

    @property
    def verdict(self) -> str:
        """`ahead` or `behind` if luck alone can't explain it, and otherwise empty."""
        low, high = win_interval(self.points, self.matches)
        return "ahead" if low > 0.5 else "behind" if high < 0.5 else ""


def grid(game: str, players: Sequence[Player]) -> list[tuple[Player, list[Share | None]]]:
    """A row for each player, with its share against each of them. Empty if no two have met."""
    shares = {
        (record.player_id, record.opponent_id): Share(record.two_seat_points, record.two_seat_matches)
        for record in selectors.two_seat_records(game, players, players)
    }
    return [(one, [shares.get((one.pk, other.pk)) for other in players]) for one in players] if shares else []


def opponent_tables(player: Player) -> dict[str, list[tuple[HeadToHead, Share]]]:
    """By game, its record against each opponent, the hardest first."""
    tables = {}
    for game in GAMES:
        most_met = selectors.head_to_head(player, game).order_by(-(F("wins") + F("draws") + F("losses")), "id")
        if rows := [(each, Share(each.wins + each.draws / 2, each.matches)) for each in most_met[:MOST_OPPONENTS]]:
            tables[game] = sorted(rows, key=lambda row: row[1].per_cent)
    return tables
