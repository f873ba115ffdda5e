"""Keeps matches in step with a change to one of their players."""

from collections.abc import Iterator

from django.db.models import QuerySet

from common import uptime
from games.models import LIVE, Match, Seat
from games.play.session import MatchSession
from players.models import Player

from . import maintenance, moves, sessions

_BATCH = 500


def withdraw(player: Player) -> None:
    """Resign all of a player's matches, and cancel those that wait."""
    for session in _locked_in_batches(Seat.objects.filter(player=player, match__status__in=LIVE)):
        moves.give_up(session, session.match.seat_of(player))


def copy_to_seats(player: Player, *, past_too: bool = False) -> None:
    """Copy a player's new name or webhook to its seats. A bot has many, so its past ones are left unless asked for."""
    seats = Seat.objects.filter(player=player)
    if player.is_bot and not past_too:
        seats = seats.filter(live=True)
    for session in _locked_in_batches(seats):
        for seat, state in enumerate(session.seat_states):
            if state.player_id != player.pk:
                continue
            state.name, state.display_name, session.changed = player.name, player.display_name, True
            if state.driver in ("dial_out", "webhook"):
                state.driver = "webhook" if player.webhook_url else "dial_out"
                if state.due and state.since is None:
                    session.begin_turn(seat)


def relabel_seats(bot: Player, seats: QuerySet[Seat], old: str, new: str) -> None:
    for session in _locked_in_batches(seats):
        for state in session.seat_states:
            if (state.player_id, state.version) == (bot.pk, old):
                state.version, session.changed = new, True


def cancel_tables_of(creator: Player) -> None:
    waiting = Match.objects.filter(creator=creator, status=Match.Status.WAITING)
    for match_id in waiting.order_by("pk").values_list("pk", flat=True):
        maintenance.void(match_id, only=Match.Status.WAITING)


def _locked_in_batches(seats: QuerySet[Seat]) -> Iterator[MatchSession]:
    """Their matches. Each batch is saved when the loop has been through it."""
    match_ids = sorted(set(seats.values_list("match", flat=True)))
    for start in range(0, len(match_ids), _BATCH):
        with sessions.lock(match_ids[start : start + _BATCH], uptime.in_worker()) as locked:
            yield from locked.values()
