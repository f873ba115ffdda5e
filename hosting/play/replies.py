"""What a hosted bot's reply does to its match. A mistake is the bot's own, and never voids the match."""

from cardhall.bots.turn import MAX_NOTE_LENGTH
from cardhall.sandbox import Reply
from games.models import Incident
from games.play import timeouts
from games.play.session import MatchSession
from hosting import limits

_INCIDENTS = {
    "error": (Incident.Kind.ERROR, "It failed on turn {}."),
    "illegal": (Incident.Kind.ILLEGAL_ACTION, "An illegal action on turn {}."),
    "out_of_fuel": (Incident.Kind.OUT_OF_FUEL, "It ran out of fuel on turn {}."),
}


def apply(session: MatchSession, seat: int, asked_seq: int, reply: Reply) -> None:
    """If another seat has moved since the ask, the reply is dropped, and the bot will be asked again."""
    state, referee = session.seat_states[seat], session.referee
    assert state.hosted is not None
    state.asked_seq, session.changed = asked_seq, True
    state.hosted["fuel"] += reply.fuel
    if reply.mistake:
        _report(session, seat, reply)
    if asked_seq != referee.seq:
        state.hosted["passes"].append(asked_seq)
    elif reply.action is not None:
        session.move(seat, reply.action, "player", reply.note)
    elif seat not in referee.to_act:
        state.hosted["passes"].append(asked_seq)
        session.let_pass(seat)
    elif reply.mistake == "out_of_fuel":
        timeouts.move_for(session, seat, _note_with_mistake(reply))
        timeouts.forfeit_if_due(session, seat)
    else:
        session.move(seat, referee.game.default_action(seat), "player", _note_with_mistake(reply))


def _report(session: MatchSession, seat: int, reply: Reply) -> None:
    state = session.seat_states[seat]
    state.mistakes += 1
    if state.mistakes <= limits.INCIDENTS_PER_SEAT:
        kind, detail = _INCIDENTS[reply.mistake or ""]
        # A traceback can tell the bot's cards, so it waits for the end of the match.
        session.report(seat, kind, detail.format(session.referee.turns[seat]), reply.detail)


def _note_with_mistake(reply: Reply) -> str:
    detail = reply.detail[-MAX_NOTE_LENGTH // 2 :]
    return f"{(reply.note or '')[: MAX_NOTE_LENGTH - len(detail) - 1]}\n{detail}".lstrip("\n")
