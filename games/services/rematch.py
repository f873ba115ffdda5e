"""Play again: the first player to ask opens the same table and invites the rest, who accept by asking too."""

from django.db import transaction

from common.errors import Forbidden
from games.models import LIVE, Match, Rematch
from games.seat_names import short_name
from players.models import Player

from . import creation, lobby
from .opening import lock_with_owners


def check_may_ask(person: Player | None, past: Match) -> None:
    if not (past.over and past.started_at) or past.seat_of(person) is None:
        raise Forbidden("Only those who played a match to its end can ask for another.")


@transaction.atomic
def ask(person: Player, past: Match) -> Match:
    """Those who ask at the same moment get the same match, and so does one who asks twice.

    One who has `missed` it gets it too, with no seat.
    """
    check_may_ask(person, past)
    # Everyone who may ask locks the same players, so the second to ask sees the first one's match.
    lock_with_owners(list(Player.objects.filter(pk__in=[state.player_id for state in past.seat_states])))
    if gone := missed(person, past):
        return gone
    if offered := _current(past):
        return lobby.join(person, offered.pk, offered.invite_token)
    match = creation.create(
        person,
        past.game,
        [state.name or "open" for state in past.seat_states],
        options=past.options,
        clock=past.clock,
        rated=past.rated,
        house_delay=past.house_delay,
        # A seat that is given up must not be open to strangers.
        invite_only=True,
        private=past.private,
    )
    Rematch.objects.update_or_create(past=past, defaults={"match": match})
    return match


def missed(person: Player, past: Match) -> Match | None:
    """The rematch, if it has no seat left for `person`."""
    offered = _current(past)
    return offered if offered and all(s.player_id not in (None, person.pk) for s in offered.seat_states) else None


def waiting_for(person: Player | None, past: Match) -> list[str]:
    """The names of the people who have asked, while the rematch waits for `person`."""
    offered = _current(past) if past.seat_of(person) is not None else None
    if person is None or offered is None or missed(person, past) or offered.seat_of(person) is not None:
        return []
    return [short_name(s.name or "") for s in offered.seat_states if s.seated and s.driver == "person"]


def _current(past: Match) -> Match | None:
    """The rematch, unless it is over or was cancelled."""
    link = Rematch.objects.filter(past=past, match__status__in=LIVE).select_related("match").first()
    return link.match if link else None
