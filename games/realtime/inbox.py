"""All that a bot needs to hear, over all of its matches: the reply to POST /play, and the body of a webhook call."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cardhall.log import Entry
from common import limits, sql
from common.errors import Problem
from common.times import to_ms
from common.uptime import Uptime
from games import present
from games.models import Match
from games.services import maintenance
from games.services.moves import Move
from games.storage import logs, match_cache
from games.storage import matches as stored
from players.models import Player

_NEVER = 2**62
_LIVE_SEATS = (
    "SELECT m.id, s.number, m.seq, m.revision, m.movable, m.due_at "
    "FROM games_seat s JOIN games_match m ON m.id = s.match_id WHERE s.player_id = %s AND s.live"
)


@dataclass(slots=True)
class Inbox:
    player: Player
    uptime: Uptime
    turns: list[Match]
    ended: list[Match]
    seen: Mapping[str, int]
    due_at: int | None
    """When one of the player's matches will next move on by itself."""

    def __bool__(self) -> bool:
        return bool(self.turns or self.ended)

    def reply(self, results: list[dict[str, Any]]) -> dict[str, Any]:
        log = self._unseen_entries()

        def show(match: Match) -> dict[str, Any]:
            shown = present.match(match, self.player, self.uptime.downtime)
            if match.id in log:
                shown["log"] = present.entries(match, self.player, log[match.id])
            return shown

        return {"results": results, "turns": list(map(show, self.turns)), "ended": list(map(show, self.ended))}

    def _unseen_entries(self) -> dict[str, list[Entry]]:
        at_hand, spans = {}, {}
        for match in self.turns + self.ended:
            if (after := self.seen.get(match.id)) is None:
                continue
            if (entries := match_cache.entries(match, after)) is None:
                spans[match.id] = (after, match.seq)
            else:
                at_hand[match.id] = entries
        return at_hand | logs.read_many(spans)


def results(moves: Sequence[Move], problems: Sequence[Problem | None]) -> list[dict[str, Any]]:
    return [
        {"match": move.match, "turn": move.turn, "ok": problem is None, **(problem.body() if problem else {})}
        for move, problem in zip(moves, problems, strict=True)
    ]


def read(player: Player, seen: Mapping[str, int], limit: int, uptime: Uptime) -> Inbox:
    wanted, overdue, due_times, gone, matches = [], [], [], set(seen), {}
    for match_id, seat, seq, revision, movable, due_at in sql.rows(_LIVE_SEATS, [player.pk]):
        gone.discard(match_id)
        due_ms = to_ms(due_at) if due_at else _NEVER
        if due_ms <= uptime.alive_at:
            overdue.append(match_id)
            continue
        due_times.append(due_ms)
        if movable >> seat & 1 and seq > seen.get(match_id, 0):
            if at_hand := match_cache.match(match_id, revision):
                matches[match_id] = at_hand
            else:
                wanted.append(match_id)
    if overdue:
        advanced = maintenance.advance(overdue, uptime)
        due_times += [to_ms(match.due_at) for match in advanced.values() if match.due_at]
        matches |= advanced
    matches |= {match.id: match for match in stored.read([*wanted, *gone])}

    turns, ended = [], []
    for match in matches.values():
        if (seat := match.seat_of(player)) is None:
            continue
        if match.over and match.id in seen:
            ended.append(match)
        elif match.movable >> seat & 1 and match.seq > seen.get(match.id, 0):
            turns.append((_urgency(match, seat, uptime), match.id))
    nearest = [matches[match_id] for _, match_id in sorted(turns)[:limit]]
    fitting = _fitting(nearest + ended[:limit], seen)
    due_at = min(due_times, default=None)
    return Inbox(player, uptime, [m for m in fitting if not m.over], [m for m in fitting if m.over], seen, due_at)


def _urgency(match: Match, seat: int, uptime: Uptime) -> tuple[bool, int]:
    seat_state = match.seat_states[seat]
    return not seat_state.due, seat_state.deadline(match.clock, uptime.downtime) or _NEVER


def _fitting(matches: list[Match], seen: Mapping[str, int]) -> list[Match]:
    """As many as keep the reply's logs within bounds, and one at least. The next call gets the rest."""
    entries = 0
    for count, match in enumerate(matches):
        entries += max(0, match.seq - seen.get(match.id, match.seq))
        if count and entries > limits.BATCH_LOG_ENTRIES:
            return matches[:count]
    return matches
