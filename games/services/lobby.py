"""A match that waits for its players: joining, declining, leaving, filling a seat, and starting early."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from cardhall.bots import house_bots
from common import uptime
from common.errors import ApiOrPageText, Conflict, Forbidden, Invalid, NotActive
from games import access
from games.models import Match
from games.play.session import MatchSession
from games.storage import matches
from players import names
from players.models import Player
from players.services import house

from . import capacity, rating_rules, sessions
from .opening import lock_with_owners

_OVER = "This match is over or was cancelled."


@transaction.atomic
def join(caller: Player, match_id: str, token: str | None = None, *, guest: Player | None = None) -> Match:
    """Take the seat reserved for the caller, or else an open one. Joining again changes nothing.

    With `guest`, one of the caller's guests sits, on the caller's right to see and join the match.
    """
    player = guest or caller
    lock_with_owners([player])
    with _lock(caller, match_id, token) as session:
        match = session.match
        if match.seat_of(player) is None:
            admitted = not match.invite_token or caller.pk == match.creator_id or access.has_token(match, token)
            session.place(_seat_for(player, session, admitted), player, seated=True)
            _deal_if_full(session)
    return match


def decline(caller: Player, match_id: str) -> Match:
    with _lock(caller, match_id) as session:
        seat = _reserved_seat(caller, session)
        if seat is None:
            raise Forbidden("You have no invitation to this match. To give up a seat that you took, leave or resign.")
        if session.match.status == Match.Status.WAITING:
            session.void(Match.VoidReason.DECLINED, "player", seat)
    return session.match


def leave(caller: Player, match_id: str) -> Match:
    """Give up a seat, or an invitation, before the deal. The seat is open again, and the match goes on waiting."""
    with _lock(caller, match_id) as session:
        match = session.match
        seat = next((seat for seat, state in enumerate(session.seat_states) if state.player_id == caller.pk), None)
        if seat is None:
            raise Forbidden("You have no seat in this match.")
        if match.over:
            raise NotActive(_OVER)
        if match.active:
            raise Conflict("The cards are dealt. To leave now, resign.")
        if match.queued:
            session.void(Match.VoidReason.CANCELLED, "player", seat)
        else:
            session.vacate(seat)
    return match


def fill(caller: Player, match_id: str, bot: str, seat: int | None = None) -> Match:
    """Put a house bot in an open seat: by default the first. With `seat`, doing so again changes nothing."""
    name = names.HOUSE_PREFIX + names.handle(bot).removeprefix(names.HOUSE_PREFIX)
    house.add_if_missing(name)
    with _lock(caller, match_id) as session:
        match, states = session.match, session.seat_states
        if match.creator_id != caller.pk or match.queued:
            raise Forbidden("Only whoever set up this table can fill its seats.")
        if match.over:
            raise NotActive(_OVER)
        if name not in house_bots(match.game):
            raise Invalid({"bot": f"No such house bot. This game has: {', '.join(house_bots(match.game))}."})
        if seat is not None and seat >= len(states):
            raise Invalid({"seat": f"This match has seats 0 to {len(states) - 1}."})
        if seat is not None and states[seat].name == name:
            return match
        free = [number for number, state in enumerate(states) if state.player_id is None and seat in (None, number)]
        if not free:
            raise Conflict(f"{'Every' if seat is None else 'That'} seat is taken, or kept for someone else.")
        player = Player.objects.get(name=name)
        _check_rated(session, player)
        session.place(free[0], player, seated=True)
        _deal_if_full(session)
    return match


def may_start(player: Player | None, match: Match) -> bool:
    """Its creator may. So may anyone who sits, once the creator's account is closed or suspended."""
    if player is None or match.creator is None:
        return False
    return player.pk == match.creator_id or (match.seat_of(player) is not None and not match.creator.is_active)


def start(caller: Player, match_id: str) -> Match:
    """Deal to those who sit, dropping the other seats. Starting again changes nothing."""
    with _lock(caller, match_id) as session:
        match = session.match
        if not may_start(caller, match):
            raise Forbidden("Only whoever made this match can start it.")
        if match.over:
            raise NotActive(_OVER)
        if not match.active:
            sitting, rules = sum(state.seated for state in session.seat_states), match.rules
            if sitting < rules.min_seats:
                raise Conflict(f"{rules.title} needs {rules.min_seats} players, and this table has {sitting} so far.")
            session.drop_empty_seats()
            matches.delete_dropped_seats(match)
            _deal_if_full(session)
    return match


@contextmanager
def _lock(caller: Player, match_id: str, token: str | None = None) -> Iterator[MatchSession]:
    with sessions.lock_one(match_id, uptime.in_request()) as session:
        access.check(session.match, caller, token)
        yield session


def _deal_if_full(session: MatchSession) -> None:
    if all(state.seated for state in session.seat_states):
        capacity.check_deal(session.match)
        session.deal_if_full()


def _reserved_seat(caller: Player, session: MatchSession) -> int | None:
    states = enumerate(session.seat_states)
    return next((seat for seat, state in states if state.player_id == caller.pk and not state.seated), None)


def _seat_for(caller: Player, session: MatchSession, admitted: bool) -> int:
    match = session.match
    if match.over:
        raise NotActive(_OVER)
    capacity.check_open_matches(caller)
    capacity.check_plays(caller, match.rules)
    if (reserved := _reserved_seat(caller, session)) is not None:
        return reserved
    free = [seat for seat, state in enumerate(session.seat_states) if state.player_id is None]
    if not free:
        raise Conflict("Every seat is taken, or kept for someone else.")
    if not admitted:
        raise Forbidden(
            ApiOrPageText(
                "This match is by invitation. Send the `token` from its link.",
                page="This match is by invitation. Open the link that its host sent you.",
            )
        )
    _check_rated(session, caller)
    return free[0]


def _check_rated(session: MatchSession, newcomer: Player) -> None:
    if session.match.rated:
        named = [newcomer, *Player.objects.filter(pk__in=[state.player_id for state in session.seat_states])]
        if reason := rating_rules.unrated_reason_in_seats(named):
            raise Conflict(reason)
        rating_rules.check_quota(named)
