"""One way out: a match as one viewer may see it, built from what that viewer may know."""

from collections.abc import Iterable
from typing import Any

from cardhall.log import Entry
from cardhall.rules import OPEN
from cardhall.verify import EXPORT_FORMAT
from common.times import now_ms, rfc3339, to_datetime
from games.models import SeatState
from games.models.clock import plain
from players.models import Player

from .models import Match
from .storage import logs


def match(shown: Match, viewer: Player | None, downtime: int) -> dict[str, Any]:
    seat, referee, clock = shown.seat_of(viewer), shown.referee, shown.clock
    deadlines = [seat_state.deadline(clock, downtime) for seat_state in shown.seat_states]
    is_creator = viewer is not None and viewer.pk == shown.creator_id
    return {
        "id": shown.id,
        "game": shown.game,
        "rules_version": shown.rules_version,
        "status": shown.status,
        "rated": shown.rated,
        "unrated_reason": shown.unrated_reason or None,
        "tournament": shown.tournament or None,
        "options": shown.options,
        "clock": clock and clock.shown(),
        "house_delay": plain(shown.house_delay),
        "seats": [_seat(number, seat_state, deadlines[number]) for number, seat_state in enumerate(shown.seat_states)],
        "seq": shown.seq,
        "to_act": list(referee.to_act) if referee and shown.active else [],
        "view": referee and referee.game.view(seat),
        "you": None if seat is None else _you(shown, seat, deadlines[seat]),
        "seed_hash": shown.seed_hash,
        "seed": shown.seed if shown.over else None,
        "seed_given": shown.seed_given,
        "invite_only": bool(shown.invite_token),
        "invite_token": shown.invite_token if is_creator and shown.invite_token else None,
        "result": shown.result,
        "void_reason": shown.void_reason or None,
        "created_at": rfc3339(shown.created_at),
        "ended_at": rfc3339(shown.ended_at),
    }


def entries(shown: Match, viewer: Player | None, log: Iterable[Entry]) -> list[dict[str, Any]]:
    told_to = OPEN if shown.over else shown.seat_of(viewer)
    return [entry.told_to(told_to) for entry in log]


def export(shown: Match) -> dict[str, Any]:
    """The same file for everyone. Only for a match that is over."""
    return {"format": EXPORT_FORMAT, **match(shown, None, 0), "log": entries(shown, None, logs.read(shown))}


def _seat(number: int, seat_state: SeatState, deadline: int | None) -> dict[str, Any]:
    return {
        "seat": number,
        "player": seat_state.name,
        "version": seat_state.version or None,
        "seated": seat_state.seated,
        "left": seat_state.left,
        "bank_ms": seat_state.bank_ms,
        "deadline": None if deadline is None else rfc3339(to_datetime(deadline)),
    }


def _you(shown: Match, seat: int, deadline: int | None) -> dict[str, Any]:
    referee, seat_state, clock = shown.referee, shown.seat_states[seat], shown.clock
    time_left = None if deadline is None else max(0, deadline - now_ms())
    if clock and seat_state.due and deadline is None:
        time_left = clock.move_ms + seat_state.bank_ms
    return {
        "seat": seat,
        "turn": referee.turns[seat] if referee else 0,
        "legal": referee.legal(seat) if referee and shown.movable >> seat & 1 else [],
        "time_left_ms": time_left,
    }
