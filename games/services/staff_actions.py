"""Changes to matches that come from outside them: staff, a tournament, or a change to a player."""

from common import uptime
from games.models import LIVE, Match, Seat
from games.storage import store
from players.models import Player


def void(match_id: str, reason: Match.VoidReason = Match.VoidReason.STAFF) -> Match:
    """Void a match in any state. A finished one becomes uncounted again, so that ratings and standings follow."""
    with store.lock_one(match_id, uptime.in_worker()) as session:
        if session.match.status != Match.Status.VOID:
            session.void(reason, "staff")
    return session.match


def withdraw(player: Player) -> None:
    """Resign all of a player's matches, and cancel those that wait."""
    match_ids = Seat.objects.filter(player=player, match__status__in=LIVE).values_list("match", flat=True)
    with store.lock(list(match_ids), uptime.in_worker()) as sessions:
        for session in sessions.values():
            seat = session.match.seat_of(player)
            if session.match.status == Match.Status.WAITING:
                session.void(Match.VoidReason.CANCELLED, "player", seat)
            elif seat is not None and session.match.active and not session.seat_states[seat].left:
                session.leave(seat, "resign", "player")


def follow(player: Player) -> None:
    """Copy a player's new name to all of its chairs, and a change of webhook to those in play."""
    seats = Seat.objects.filter(player=player)
    if player.is_bot:
        seats = seats.filter(live=True)
    match_ids = sorted(seats.values_list("match", flat=True))
    for start in range(0, len(match_ids), 500):
        with store.lock(match_ids[start : start + 500], uptime.in_worker()) as sessions:
            for session in sessions.values():
                for seat, seat_state in enumerate(session.seat_states):
                    if seat_state.player_id == player.pk:
                        seat_state.name, seat_state.webhook, session.changed = (
                            player.name,
                            bool(player.webhook_url),
                            True,
                        )
                        if seat_state.due and seat_state.since is None and not seat_state.webhook:
                            session.start_clock(seat)
