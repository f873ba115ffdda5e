"""Changes to matches that come from outside them: staff, a tournament, or a change to a player."""

from common import uptime
from games import store
from games.models import LIVE, Match, Seat
from players.models import Player


def void(match_id: str, reason: Match.VoidReason = Match.VoidReason.STAFF) -> Match:
    """Void a match in any state. A finished one becomes uncounted again, so that ratings and standings follow."""
    with store.table(match_id, uptime.in_worker()) as table:
        if table.match.status != Match.Status.VOID:
            table.void(reason, "staff")
    return table.match


def withdraw(player: Player) -> None:
    """Resign all of a player's matches, and cancel those that wait."""
    match_ids = Seat.objects.filter(player=player, match__status__in=LIVE).values_list("match", flat=True)
    with store.tables(list(match_ids), uptime.in_worker()) as tables:
        for table in tables.values():
            seat = table.match.seat_of(player)
            if table.match.status == Match.Status.WAITING:
                table.void(Match.VoidReason.CANCELLED, "player", seat)
            elif seat is not None and table.match.active and not table.chairs[seat].left:
                table.leave(seat, "resign", "player")


def follow(player: Player) -> None:
    """Copy a player's new name to all of its chairs, and a change of webhook to those in play."""
    seats = Seat.objects.filter(player=player)
    if player.is_bot:
        seats = seats.filter(live=True)
    match_ids = sorted(seats.values_list("match", flat=True))
    for start in range(0, len(match_ids), 500):
        with store.tables(match_ids[start : start + 500], uptime.in_worker()) as tables:
            for table in tables.values():
                for seat, chair in enumerate(table.chairs):
                    if chair.player_id == player.pk:
                        chair.name, chair.webhook, table.changed = player.name, bool(player.webhook_url), True
                        if chair.due and chair.since is None and not chair.webhook:
                            table.start_clock(seat)
