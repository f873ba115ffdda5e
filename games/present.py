"""The one way out for a match: its JSON for one viewer, built from what that viewer may know."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from cardhall import match_json
from cardhall.log import Entry
from cardhall.rules import OPEN
from cardhall.rules.narrator import Narrator, since_last_move
from common.times import now_ms, rfc3339, to_datetime
from players.models import Player

from .models import Match
from .models.clock import plain
from .seat_names import seat_names
from .storage import logs


class Viewer(NamedTuple):
    """Who a request is answered for: its caller, from the caller's own seat or from that of one of its guests."""

    caller: Player | None
    guest: Player | None = None
    text: bool = False
    """Whether to add the `text` fields."""

    def match(self, shown: Match, downtime: int) -> match_json.Match:
        return match_at_seat(shown, self.caller, shown.seat_of(self.guest or self.caller), downtime, text=self.text)

    def entries(self, shown: Match, log: Iterable[Entry]) -> list[dict[str, Any]]:
        return entries_at_seat(shown, shown.seat_of(self.guest or self.caller), log, text=self.text)


def match_at_seat(
    shown: Match, caller: Player | None, seat: int | None, downtime: int, *, text: bool = False
) -> match_json.Match:
    clock, referee = shown.clock, shown.referee
    deadlines = [state.deadline(clock, downtime) for state in shown.seat_states]
    is_creator = caller is not None and caller.id == shown.creator_id
    told: match_json.Match = {
        "id": shown.id,
        "game": shown.game,
        "rules_version": shown.rules_version,
        "status": shown.status,  # type: ignore[typeddict-item]
        "rated": shown.rated,
        "unrated_reason": shown.unrated_reason or None,
        "tournament": shown.tournament_id,
        "options": shown.options,
        "clock": clock.shown if clock else None,
        "house_delay": plain(shown.house_delay),
        "seats": [_seat(shown, number, deadline) for number, deadline in enumerate(deadlines)],
        "seq": shown.seq,
        "to_act": list(referee.to_act) if referee and shown.active else [],
        # The hand of a seat that has left is its stand-in's.
        "view": referee.game.view(None if shown.active and seat in referee.left else seat) if referee else None,
        "you": None if seat is None else _you(shown, seat, deadlines[seat]),
        "seed_hash": shown.seed_hash,
        "seed": shown.seed if shown.status in ("finished", "void") else None,
        "seed_given": shown.seed_given,
        "invite_only": bool(shown.invite_token),
        "invite_token": shown.invite_token if is_creator and shown.invite_token else None,
        "private": shown.private,
        "metadata": shown.metadata if is_creator else None,
        "result": shown.result,
        "void_reason": shown.void_reason or None,  # type: ignore[typeddict-item]
        "created_at": rfc3339(shown.created_at),
        "ended_at": rfc3339(shown.ended_at),
    }
    if text and shown.installed:
        narrator = narrator_for(shown, seat)
        for each, name in zip(told["seats"], narrator.names, strict=True):
            each["text"] = name
        if result := told["result"]:
            told["result"] = {**result, "text": narrator.verdict(result)}
        if you := told["you"]:
            news = entries_at_seat(shown, seat, logs.since_last_move(shown, you["seat"]))
            you["text"] = narrator.situation(told, since_last_move(news, you["seat"]))
    return told


def entries_at_seat(
    shown: Match, seat: int | None, log: Iterable[Entry], *, text: bool = False
) -> list[dict[str, Any]]:
    told_to = OPEN if shown.over else _playing(shown, seat)
    entries = [entry.told_to(told_to) for entry in log]
    if text and shown.installed:
        narrator = narrator_for(shown, seat)
        return [entry | {"text": narrator.text(entry)} for entry in entries]
    return entries


def _playing(shown: Match, seat: int | None) -> int | None:
    """A player who has left is a spectator until the end, since the hand is now the stand-in's."""
    return None if seat is None or (shown.seat_states[seat].left and not shown.over) else seat


def narrator_for(shown: Match, seat: int | None) -> Narrator:
    names = seat_names(_seat(shown, number, None) for number in range(len(shown.seat_states)))
    return Narrator(shown.rules, names, _playing(shown, seat))


def export(shown: Match, log: Iterable[Entry]) -> match_json.Export:
    """The same file for everyone. Only for a match that is over."""
    told = match_at_seat(shown, None, None, 0)
    for seat, state in zip(told["seats"], shown.seat_states, strict=True):
        if state.hosted:
            seat["hosted"] = state.hosted
    return match_json.export_json(told, log, shown.referee)


def _seat(shown: Match, number: int, deadline: int | None) -> match_json.Seat:
    state = shown.seat_states[number]
    return {
        "seat": number,
        "player": state.name,
        "display_name": state.display_name or None,
        "version": state.version or None,
        "seated": state.seated,
        "left": state.left,
        "bank_ms": state.bank_ms,
        "deadline": None if deadline is None else rfc3339(to_datetime(deadline)),
    }


def _you(shown: Match, seat: int, deadline: int | None) -> match_json.You:
    state, clock, referee = shown.seat_states[seat], shown.clock, shown.referee
    time_left = None if deadline is None else max(0, deadline - now_ms())
    if clock and state.due and deadline is None:
        time_left = clock.move_ms + state.bank_ms
    return {
        "seat": seat,
        "turn": referee.turns[seat] if referee else 0,
        "legal": shown.legal.get(seat, []) if shown.movable >> seat & 1 else [],
        "time_left_ms": time_left,
    }
