"""A player's turns and endings over all of its matches: the reply to POST /play, and the body of a webhook call."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cardhall.log import Entry
from common import limits, sql
from common.errors import Problem
from common.grouping.pauses import pause_point
from common.times import to_ms
from common.uptime import Uptime
from games import present
from games.models import Match
from games.services import maintenance
from games.services.moves import Move
from games.storage import logs, recent
from games.storage import matches as stored
from players.models import Player

_NEVER = 2**62
_LIVE_SEATS = (
    "SELECT s.player_id, m.id, s.number, m.seq, m.revision, m.movable, m.due_at "
    "FROM games_seat s JOIN games_match m ON m.id = s.match_id WHERE s.live"
)
_GUESTS_SEATS = f"{_LIVE_SEATS} AND s.player_id IN (SELECT id FROM players_player WHERE guest_of_id = %s)"


@dataclass(slots=True)
class Inbox:
    player: Player
    for_guests: bool
    """It is for the seats of the player's guests, and not for the player's own."""
    uptime: Uptime
    seen: Mapping[str, int]
    turns: list[Match]
    ended: list[Match]
    seats: dict[str, list[int]]
    """By match: the inbox's seats that have a move to make, or all of them once the match is over."""
    due_at: int | None = None
    """When one of the matches will next move on by itself."""

    def __bool__(self) -> bool:
        return bool(self.turns or self.ended)

    def reply(self, results: list[dict[str, Any]], *, text: bool = False) -> dict[str, Any]:
        log = self._unseen_entries()

        def show(match: Match, seat: int) -> Any:
            shown: Any = present.match_at_seat(match, self.player, seat, self.uptime.downtime, text=text)
            if match.id in log:
                shown["log"] = present.entries_at_seat(match, seat, log[match.id], text=text)
            if self.for_guests:
                shown["player"] = match.seat_states[seat].name
            return shown

        turns, ended = ([show(m, seat) for m in each for seat in self.seats[m.id]] for each in (self.turns, self.ended))
        return {"results": results, "turns": turns, "ended": ended}

    def _unseen_entries(self) -> dict[str, list[Entry]]:
        found, spans = {}, {}
        for match in self.turns + self.ended:
            if (after := self.seen.get(match.id)) is None:
                continue
            found[match.id] = [entry for entry in match.log_end[after - match.seq :] if entry.seq > after]
            if len(found[match.id]) < match.seq - after:
                spans[match.id] = (after, match.seq)
        return found | _pause_to_read_logs(spans) if spans else found


def results(moves: Sequence[Move], problems: Sequence[Problem | None]) -> list[dict[str, Any]]:
    return [
        {
            "match": move.match,
            "turn": move.turn,
            **({"player": move.player} if move.player else {}),
            "ok": problem is None,
            **(problem.body() if problem else {}),
        }
        for move, problem in zip(moves, problems, strict=True)
    ]


def read(player: Player, seen: Mapping[str, int], limit: int, uptime: Uptime, *, for_guests: bool = False) -> Inbox:
    inbox = Inbox(player, for_guests, uptime, seen, [], [], {})
    turns, ended = [], []
    for match_id, match in _matches_with_news(inbox).items():
        movable, over = match.movable, match.over
        seats = inbox.seats[match_id] = [
            seat
            for seat, state in enumerate(match.seat_states)
            if (movable >> seat & 1 or (over and state.seated))
            and (state.guest_of if for_guests else state.player_id) == player.id
        ]
        if not seats or match.shares_deal:  # the server plays every seat of a shared deal, and it may be sealed
            continue
        if over:
            if match_id in seen:
                ended.append(match)
        elif match.installed and match.seq > seen.get(match_id, 0):
            turns.append((min([_urgency(match, seat, uptime) for seat in seats]), match_id, match))
    nearest = [match for *_, match in sorted(turns)[:limit]]
    for match in _fitting(nearest + ended[:limit], seen):
        (inbox.ended if match.over else inbox.turns).append(match)
    return inbox


def _matches_with_news(inbox: Inbox) -> dict[str, Match]:
    """Those that may have a turn or an ending for the inbox. It also sets `inbox.due_at`."""
    unread, overdue, due_times, no_longer_live = [], [], [], set(inbox.seen)
    matches: dict[str, Match] = {}
    player_id = inbox.player.pk
    live_seats = sql.rows(_GUESTS_SEATS, [player_id]) if inbox.for_guests else _pause_to_read_seats(player_id)
    for _, match_id, seat, seq, revision, movable, due_at in live_seats:
        no_longer_live.discard(match_id)
        due_ms = to_ms(due_at) if due_at else _NEVER
        if due_ms <= inbox.uptime.alive_at:
            overdue.append(match_id)
            continue
        due_times.append(due_ms)
        if movable >> seat & 1 and seq > inbox.seen.get(match_id, 0):
            if match := recent.find(match_id, revision, due_at):
                matches[match_id] = match
            else:
                unread.append(match_id)
    if overdue:
        advanced = maintenance.advance(overdue, inbox.uptime)
        due_times += [to_ms(match.due_at) for match in advanced.values() if match.due_at]
        matches |= advanced
    inbox.due_at = min(due_times, default=None)
    unread += no_longer_live
    return matches | _pause_to_read_matches(unread) if unread else matches


@pause_point
def _pause_to_read_seats(player_ids: list[int]) -> list[list[tuple[Any, ...]]]:
    seats: dict[int, list[tuple[Any, ...]]] = {player_id: [] for player_id in player_ids}
    for row in sql.rows(f"{_LIVE_SEATS} AND {sql.among('s.player_id', 'bigint')}", [sql.as_json(list(seats))]):
        seats[row[0]].append(row)
    return [seats[player_id] for player_id in player_ids]


@pause_point
def _pause_to_read_matches(id_lists: list[list[str]]) -> list[dict[str, Match]]:
    found = {match.id: match for match in stored.read({match_id for ids in id_lists for match_id in ids})}
    return [{match_id: found[match_id] for match_id in sorted(ids) if match_id in found} for ids in id_lists]


@pause_point
def _pause_to_read_logs(wanted: list[dict[str, logs.Span]]) -> list[dict[str, list[Entry]]]:
    widest: dict[str, logs.Span] = {}
    for spans in wanted:
        for match_id, (after, last) in spans.items():
            earliest, latest = widest.get(match_id, (after, last))
            widest[match_id] = min(after, earliest), max(last, latest)
    found = logs.read_many(widest)
    return [
        {id: [entry for entry in found[id] if after < entry.seq <= last] for id, (after, last) in spans.items()}
        for spans in wanted
    ]


def _urgency(match: Match, seat: int, uptime: Uptime) -> tuple[bool, int]:
    state = match.seat_states[seat]
    return not state.due, state.deadline(match.clock, uptime.downtime) or _NEVER


def _fitting(matches: list[Match], seen: Mapping[str, int]) -> list[Match]:
    """As many as keep the reply's logs within bounds, and one at least. The next call gets the rest."""
    entries = 0
    for count, match in enumerate(matches):
        entries += max(0, match.seq - seen.get(match.id, match.seq))
        if count and entries > limits.BATCH_LOG_ENTRIES:
            return matches[:count]
    return matches
