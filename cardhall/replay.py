"""The one replay loop: deal a match again from its seed, and step through its log."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from .log import Entry
from .mismatch import Mismatch, compare, field, show
from .referee import Referee
from .rules import OPEN, Event, Game, RulesError, tell

__all__ = ["Mismatch", "Step", "replay", "same_save"]

# An entry as the server stores it, with its secrets, or as an export has it.
Stored = Entry | Mapping[str, Any]


class Step(NamedTuple):
    referee: Referee
    """The match just after the entry. Every step gives the same object, so copy it to keep a position."""
    entry: Entry
    """The entry as today's rules give it, with the stored `by` and `at`."""
    fields_version: int
    """With `check`, the version of the game's fields that the stored entry has."""


def replay(
    rules: type[Game],
    seats: int,
    seed: bytes,
    options: Mapping[str, object],
    log: Iterable[Stored],
    *,
    check: bool = False,
    fields_version: int = 0,
    resume: Referee | None = None,
) -> Iterator[Step]:
    """Yield a step for each entry of a log. Raises BadSetup, or Mismatch at an entry that the rules refuse.

    With `check`, each stored entry must also equal the replayed one. An entry from an older release may lack what the
    game's `additions` added since, but only as a whole, and never after an entry that has it. `fields_version` is the
    version that the match was dealt under, and so the oldest that any entry may have.

    With `resume`, the replay goes on from that position, and `log` holds only the entries after it.
    """
    referee, void = resume, False
    for stored in log:
        fields = stored._asdict() if isinstance(stored, Entry) else stored
        if referee is None:
            referee, entry = Referee.deal(rules, seats, seed, options, fields.get("at"))
        elif void:
            raise _misplaced(referee.seq + 1, "void")
        elif fields.get("kind") == "void":
            void = True
            entry = Entry(referee.seq + 1, "void", None, None, None, None, fields.get("by", ""), fields.get("at"), [])
        else:
            entry = _advance(referee, fields, check)
        if check and not void:
            fields_version = _check(rules, stored, entry, fields_version)
        yield Step(referee, entry, fields_version)


def same_save(referee: Referee, saved: Mapping[str, Any]) -> bool:
    """Whether a stored save, of this release or an older one, is the position that a replay has reached."""
    loaded = Referee.load(type(referee.game), saved)
    return replace(loaded, fields_version=referee.fields_version).save() == referee.save()


def _advance(referee: Referee, stored: Mapping[str, Any], check: bool) -> Entry:
    seq = referee.seq + 1
    where, illegal = f"Entry {seq}: ", f"entry {seq} is against the rules."
    kind, by, at = field(stored, "kind", str, where), field(stored, "by", str, where), stored.get("at")
    if kind not in ("move", "resign", "forfeit"):
        raise _misplaced(seq, kind)
    seat = field(stored, "seat", int, where)
    if not 0 <= seat < referee.game.seats:
        raise Mismatch(f"{where}seat: this match has no seat {seat}.", illegal)
    action = field(stored, "action", str, where) if kind == "move" else None
    by_clock = check and action and by == "clock"
    default = referee.game.default_action(seat) if by_clock and seat in referee.to_act else None
    try:
        entry = referee.leave(seat, kind, by, at) if action is None else referee.move(seat, action, by, at)
    except (RulesError, ValueError) as problem:
        raise Mismatch(f"{where}{problem}", illegal) from None
    if by_clock and action != default:
        summary = f"entry {seq} is not the clock's move."
        raise Mismatch(f"{_name(entry)}by: the clock would have played {default or 'nothing'}.", summary)
    return entry


def _misplaced(seq: int, kind: str) -> Mismatch:
    summary = f"entry {seq} is of a kind that can't come there."
    return Mismatch(f"Entry {seq}: kind: {show(kind)} can't come here.", summary)


def _name(entry: Entry) -> str:
    what = "the deal" if entry.kind == "start" else f"seat {entry.seat}, {entry.action or entry.kind}"
    return f"Entry {entry.seq} ({what}): "


def _check(rules: type[Game], stored: Stored, replayed: Entry, oldest: int) -> int:
    """Compare an entry with its replay, and give the version of its fields."""
    told = tell(stored.events, OPEN) if isinstance(stored, Entry) else _well_formed(stored.get("events"))
    newer = [added.version for added in rules.additions if added.version > oldest and added.removed_from(told) != told]
    version = max(newer, default=oldest)
    if not isinstance(stored, Entry):
        events = _as_of(rules, version, tell(replayed.events, OPEN))
        expected = {"kind": replayed.kind, "seat": replayed.seat, "action": replayed.action, "events": events}
        compare(stored, expected, _name(replayed))
    elif stored != replayed:
        # Comparing what each viewer is told checks the secrets of an older entry too.
        wrong = [name for name in Entry._fields[:-1] if getattr(stored, name) != getattr(replayed, name)]
        for viewer in (OPEN, None, *range(rules.max_seats)):
            as_stored = json.loads(json.dumps(_as_of(rules, version, tell(replayed.events, viewer))))
            if tell(stored.events, viewer) != as_stored:
                wrong.append("events")
                break
        if wrong:
            summary = f"entry {stored.seq} differs from the replay in its {', '.join(wrong)}."
            raise Mismatch(summary, summary)
    return version


def _well_formed(events: object) -> list[Event]:
    """The events that have a type. `compare` reports any others."""
    listed = events if isinstance(events, list) else []
    return [event for event in listed if isinstance(event, Mapping) and isinstance(event.get("type"), str)]


def _as_of(rules: type[Game], version: int, events: Sequence[Event]) -> Sequence[Event]:
    for added in rules.additions:
        if added.version > version:
            events = added.removed_from(events)
    return events
