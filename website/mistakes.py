"""What a bot's mistakes have cost it in its recent matches."""

from dataclasses import dataclass, field
from typing import Final

from cardhall.review import Totals
from games import access
from games.models import Match, Review, Seat
from games.services import reviews
from players.models import Player

RECENT: Final = 20


@dataclass
class Mistakes:
    by_game: dict[str, Totals] = field(default_factory=dict)
    reviewed: int = 0
    pending: int = 0
    unasked: list[Match] = field(default_factory=list)


def of_bot(bot: Player) -> Mistakes:
    """Over the latest finished matches that its owner may see."""
    visible = Seat.objects.filter(access.visible_to(bot.owner, "match__"), player=bot)
    finished = visible.filter(match__status=Match.Status.FINISHED).select_related("match").defer("match__state")
    seats = [seat for seat in finished.order_by("-created_at")[:RECENT] if reviews.reviewable(seat.match)]
    stored = Review.objects.only("status", "seats").in_bulk([seat.match_id for seat in seats])
    found = Mistakes()
    for seat in seats:
        review = stored.get(seat.match_id)
        if review is None:
            found.unasked.append(seat.match)
        elif review.status == Review.Status.PENDING:
            found.pending += 1
        elif review.status == Review.Status.READY:
            found.reviewed += 1
            where = {"match": seat.match_id, "seat": seat.number}
            found.by_game.setdefault(seat.match.game, Totals()).add(review.seats[seat.number], where)
    return found
