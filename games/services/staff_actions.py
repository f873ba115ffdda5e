"""What staff, or a tournament, may do to any match."""

from common import uptime
from games.models import Match

from . import sessions


def void(match_id: str, reason: Match.VoidReason = Match.VoidReason.STAFF) -> Match:
    """Void a match in any state. A finished one becomes uncounted again, so that ratings and standings follow."""
    with sessions.lock_one(match_id, uptime.in_worker()) as session:
        if session.match.status != Match.Status.VOID:
            session.void(reason, "staff")
    return session.match
