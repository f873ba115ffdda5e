"""What a hosted bot's reply does to its match. A mistake is the bot's own, and never voids the match."""

from cardhall.bots.answers import Mistake, clean_note
from cardhall.bots.asking import Decision
from cardhall.bots.fuel import in_thousands
from games.models import Incident
from games.play import timeouts
from games.play.session import MatchSession
from hosting import limits

_INCIDENTS = {
    "error": (Incident.Kind.ERROR, "It failed on turn {}."),
    "illegal": (Incident.Kind.ILLEGAL_ACTION, "An illegal action on turn {}."),
    "out_of_fuel": (Incident.Kind.OUT_OF_FUEL, "It was stopped on turn {}."),
}


def apply(session: MatchSession, seat: int, asked_seq: int, decision: Decision, fuel_used: int) -> None:
    """If another seat has moved since the ask, the reply is dropped, and the bot will be asked again."""
    state, mistake = session.seat_states[seat], decision.mistake
    assert state.hosted is not None
    if asked_seq == session.referee.seq and decision.action is not None and "move_fuel" in state.hosted:
        state.hosted["move_fuel"].append(in_thousands(fuel_used - state.hosted["fuel"]))
    state.asked_seq, state.hosted["fuel"], session.changed = asked_seq, fuel_used, True
    if mistake:
        _report(session, seat, mistake)
    if asked_seq != session.referee.seq:
        state.hosted["passes"].append(asked_seq)
    elif decision.action is None:
        state.hosted["passes"].append(asked_seq)
        session.let_pass(seat)
    elif mistake and mistake.is_timeout:
        timeouts.move_for(session, seat, decision.full_note)
        timeouts.forfeit_if_due(session, seat)
    else:
        session.move(seat, decision.action, "player", decision.full_note)


def _report(session: MatchSession, seat: int, mistake: Mistake) -> None:
    state = session.seat_states[seat]
    state.mistakes += 1
    if state.mistakes <= limits.INCIDENTS_PER_SEAT:
        kind, detail = _INCIDENTS[mistake.kind]
        # A traceback can tell the bot's cards, so it waits for the end of the match.
        cause = clean_note(mistake.summary, 200) or ""
        session.report(seat, kind, detail.format(session.referee.turns[seat]), mistake.detail, cause)
