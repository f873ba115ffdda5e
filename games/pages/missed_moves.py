"""Why a seat missed moves or forfeited. Anyone is told the kind of cause, and a bot's owner the errors themselves."""

import re
from typing import NamedTuple

from django.db.models import Q

from games import access
from games.models import Incident, Match, SeatState
from players.models import Player

_ERRORS_SHOWN = 10
_INCIDENTS_READ = 200
# By the incident's kind. A timeout or a forfeit is the outcome of one of these.
_CAUSES = {
    "webhook": "Calls to its webhook failed.",
    "illegal_action": "It chose an action that was not legal.",
    "error": "Its code raised an error.",
    "out_of_fuel": "It thought for longer than a hosted bot may.",
}


class Error(NamedTuple):
    text: str
    times: int

    @property
    def line(self) -> str:
        """The last line of `bot.py` that its traceback names, if any."""
        return next(reversed(re.findall(r'File "(?:[^"]*/)?bot\.py", line (\d+)', self.text)), "")


class MissedMoves(NamedTuple):
    seat: SeatState
    causes: list[str]
    errors: list[Error]
    """The first of each cause. Empty unless the viewer owns the bot."""


def missed_moves(match: Match, viewer: Player | None) -> list[MissedMoves]:
    """For each seat that missed a move, in a match that is over. A bot's owner is told of its other mistakes too."""
    seats = [state for state in match.seat_states if _missed(state) or state.mistakes or state.plays_draft]
    own = set(access.own_players(viewer).values_list("pk", flat=True)) if seats and viewer else set()
    return [
        _explain(match, state, state.player_id in own) for state in seats if _missed(state) or state.player_id in own
    ]


def _missed(state: SeatState) -> bool:
    return bool(state.timeouts) or state.left == "forfeit"


def _explain(match: Match, state: SeatState, own: bool) -> MissedMoves:
    # One call to a webhook carries the turns of many matches, and its failure is filed under the first.
    during = Q(kind=Incident.Kind.WEBHOOK, at__range=(match.started_at, match.ended_at))
    found = Incident.objects.filter(Q(match=match) | during, player=state.player_id or 0, kind__in=_CAUSES)
    incidents = list(found.select_related("match").defer("match__state").order_by("-id")[:_INCIDENTS_READ])
    kinds = {incident.kind for incident in incidents}
    causes = [cause for kind, cause in _CAUSES.items() if kind in kinds]
    if match.clock and state.driver != "hosted":
        move, bank = match.clock.shown.values()
        causes.append(f"The clock ran out. It allows {move} s a move, and {bank} s more over the whole match.")
    by_cause: dict[str, list[Incident]] = {}
    for incident in reversed(incidents if own else []):
        by_cause.setdefault(incident.cause or incident.told(), []).append(incident)
    errors = [Error(same[0].told(), len(same)) for same in by_cause.values()]
    return MissedMoves(state, causes, errors[:_ERRORS_SHOWN])
