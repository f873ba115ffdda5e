"""A player's moves, one or a batch, and resigning."""

import logging
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cardhall.rules import IllegalAction
from common.api.problems import DATABASE_AWAY
from common.confirmations import Confirmation
from common.errors import Forbidden, Illegal, NotActive, Problem, StaleTurn
from common.grouping.pauses import pause_point
from common.uptime import Uptime
from games import access
from games.models import Incident, Match
from games.play import jump_in
from games.play.session import MatchSession
from games.storage import logs
from players import names
from players.models import Player

from . import sessions

logger = logging.getLogger(__name__)


class Move(NamedTuple):
    match: str
    turn: int
    action: str
    note: str | None = None
    player: str | None = None
    """The name of the caller's guest that makes the move, if the caller doesn't."""


class Played(NamedTuple):
    problems: list[Problem | None]
    """For each move, why it was refused. None if it stands, from now or from an earlier try."""
    matches: dict[str, Match]
    applied: int


class _Request(NamedTuple):
    player: Player
    moves: Sequence[Move]
    match_ids: set[str]
    uptime: Uptime


def play(player: Player, moves: Sequence[Move], uptime: Uptime) -> Played:
    """Make the moves in one transaction. Each stands or falls alone, and all that stand are durable on return."""
    if not moves:
        return Played([], {}, 0)
    request = _Request(player, moves, {move.match for move in moves}, uptime)
    if played := _pause_to_share_a_commit(request):
        return played
    with sessions.lock(request.match_ids, uptime) as locked:
        return _play_all(locked, request)


@pause_point
def _pause_to_share_a_commit(requests: list[_Request]) -> list[Played | None]:
    """None for a request that must be played alone, so that its wait for a lock, or its fault, is no one else's."""
    if len(requests) == 1:
        return [None]
    match_ids = {match_id for request in requests for match_id in request.match_ids}
    try:
        with sessions.lock(match_ids, min(request.uptime for request in requests), wait=False) as locked:
            return [_play_all(locked, each) if each.match_ids <= locked.keys() else None for each in requests]
    except DATABASE_AWAY:
        raise
    except Exception:
        logger.exception("A shared commit failed, so each of its requests is played alone")
        return [None] * len(requests)


def _play_all(locked: Mapping[str, MatchSession], request: _Request) -> Played:
    problems: list[Problem | None] = []
    applied = 0
    for move in request.moves:
        try:
            if move.match not in locked:
                raise access.missing(move.match)
            applied += _play(locked[move.match], request.player, move)
            problems.append(None)
        except Problem as problem:
            problems.append(problem)
    matches = {match_id: locked[match_id].match for match_id in sorted(request.match_ids) if match_id in locked}
    return Played(problems, matches, applied)


def _play(session: MatchSession, player: Player, move: Move) -> bool:
    """False if the move was made already."""
    match = session.match
    seat = match.seat_of(player) if move.player is None else _guests_seat(match, player, move.player)
    if seat is None:
        access.check(match, player)
        if move.player is not None:
            raise Forbidden(f"No guest of yours named {move.player[:40]!r} has a seat in this match.")
        raise Forbidden("You have no seat in this match. A bot moves with its own key, not its owner's.")
    if session.seat_states[seat].driver == "hosted":
        access.check(match, player)
        raise Forbidden("The server plays this seat, with the code that was uploaded.")
    if not match.installed:
        raise NotActive(f"The game {match.game} is no longer installed here.")
    action = match.rules.canonical(move.action)
    turn = match.referee.turns[seat] if match.referee else 0
    earlier = _earlier_move(session, seat, move.turn) if move.turn < turn else None
    if earlier == (action, "player"):
        return False
    if not match.active:
        raise NotActive("The match is over." if match.over else "The match has not begun: not everyone has sat down.")
    if session.seat_states[seat].left:
        raise NotActive("You have left this match, and a house bot plays on for your seat.")
    if move.turn != turn:
        why = "The clock moved for you on that turn. " if earlier and earlier[1] == "clock" else ""
        raise StaleTurn(f"{why}You are on turn {turn}, not {move.turn}. Read the match again and use `you.turn`.")
    try:
        session.move(seat, action, "player", move.note)
    except IllegalAction as error:
        # One report a match is enough for a batch, and a move that lost a race is no mistake.
        reported = any(each.player_id == session.seat_states[seat].player_id for each in session.incidents)
        if not reported and not match.rules.is_race(match.options):
            session.report(seat, Incident.Kind.ILLEGAL_ACTION, f"An illegal action on turn {turn}.", str(error))
        raise Illegal(str(error), legal=error.legal) from None
    return True


def _guests_seat(match: Match, owner: Player, name: str) -> int | None:
    for seat, state in enumerate(match.seat_states):
        if state.guest_of == owner.pk and state.seated and state.name == names.handle(name):
            return seat
    return None


def _earlier_move(session: MatchSession, seat: int, turn: int) -> tuple[str | None, str] | None:
    unsaved = ((entry.action, entry.by) for entry in session.entries if entry.seat == seat and entry.turn == turn)
    return next(unsaved, None) or logs.move_at(session.match, seat, turn)


def resign_confirmation(match: Match) -> Confirmation:
    if match.started_at is None:
        return Confirmation(
            "Cancel this table?", "That ends it for everyone, and its link stops working.", "Yes, cancel"
        )
    warning = "You come last. If two or more players are left, a house bot plays on for your seat."
    return Confirmation("Leave this match?", warning, "Yes, leave")


def resign(player: Player, match_id: str, uptime: Uptime, confirmed: str | None = None) -> Match:
    """Give up, or cancel a match that has not begun. Doing so again changes nothing."""
    with sessions.lock_one(match_id, uptime) as session:
        match = session.match
        access.check(match, player)
        resign_confirmation(match).check(confirmed)
        seat = match.seat_of(player)
        begun = match.started_at is not None
        if seat is None and (begun or match.creator_id != player.pk):
            raise Forbidden("You have no seat in this match. To turn down an invitation, decline.")
        give_up(session, seat)
    gave_up = seat is not None and match.seat_states[seat].left == "resign"
    if not gave_up and match.void_reason != Match.VoidReason.CANCELLED:
        raise NotActive("The match is over for you already.")
    return match


def give_up(session: MatchSession, seat: int | None) -> None:
    if session.match.status == Match.Status.WAITING:
        session.void(Match.VoidReason.CANCELLED, "player", seat)
    elif seat is not None and session.match.active and not session.seat_states[seat].left:
        session.leave(seat, "resign", "player")


def hold_for_jump(person: Player, match_id: str, uptime: Uptime) -> Match:
    """A person has begun a jump-in that takes a second choice. If the chance has gone, nothing changes."""
    with sessions.lock_one(match_id, uptime) as session:
        match = session.match
        access.check(match, person)
        if (seat := match.seat_of(person)) is None or session.seat_states[seat].driver != "person":
            raise Forbidden("Only a person with a seat in this match can ask for time to jump in.")
        if match.active and jump_in.hold(session.referee, session.seat_states, seat, session.now):
            session.changed = True
    return match
