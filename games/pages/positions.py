"""The positions of a replay, a page at a time. Each page goes on from where an earlier one stopped."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.core.cache.backends.locmem import LocMemCache

from cardhall.referee import Referee
from cardhall.replay import Step, Stored, replay
from cardhall.rules import OPEN, Game, Options
from cardhall.rules.narrator import Narrator
from common import limits

# This process's saves at the ends of pages. Without one, a page replays from an earlier save, or from the deal.
_saves = LocMemCache("replay saves", {"TIMEOUT": 3600, "OPTIONS": {"MAX_ENTRIES": 1000}})


@dataclass(frozen=True, slots=True)
class Recording:
    """All that it takes to replay a match that is over."""

    key: str
    rules: type[Game]
    names: Sequence[str]
    """What each seat is called."""
    seed: str
    options: Options
    length: int
    read_log: Callable[[int, int], Iterable[Stored]]
    """The entries after one seq, up to and including another."""


def page(recording: Recording, after: int, seat: int | None) -> list[dict[str, Any]]:
    """The table after each entry past `after`: as `seat` saw it, or with None, with every hand open."""
    if after >= recording.length:
        return []
    resume = _latest_save(recording, after)
    log = recording.read_log(resume.seq if resume else 0, min(after + limits.LOG_PAGE, recording.length))
    narrator = Narrator(recording.rules, recording.names)
    seed, positions = bytes.fromhex(recording.seed), []
    for step in replay(recording.rules, len(recording.names), seed, recording.options, log, resume=resume):
        if step.referee.seq % limits.LOG_PAGE == 0:
            _saves.set(f"{recording.key}:{step.referee.seq}", step.referee.save())
        if step.entry.seq > after:
            positions.append(_position(step, seat, narrator))
    return positions


def _latest_save(recording: Recording, after: int) -> Referee | None:
    for seq in range(after - after % limits.LOG_PAGE, 0, -limits.LOG_PAGE):
        if saved := _saves.get(f"{recording.key}:{seq}"):
            return Referee.load(recording.rules, saved)
    return None


def _position(step: Step, seat: int | None, narrator: Narrator) -> dict[str, Any]:
    game = step.referee.game
    if seat is None:
        view = game.open_view()
        hands = view.pop("hands")
    else:
        view = game.view(seat)
        hands = [view.get("hand") if each == seat else None for each in range(game.seats)]
    entry = step.entry.told_to(OPEN if seat is None else seat)
    entry |= {"text": narrator.text(entry), "turn": step.entry.turn}
    return {"entry": entry, "view": view, "hands": hands, "to_act": step.referee.to_act}
