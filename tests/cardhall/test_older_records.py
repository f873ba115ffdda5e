"""Saves, logs and exports outlive the release that wrote them, and a changed one is still caught."""

import copy
import json
import lzma
from pathlib import Path

import pytest

from cardhall.local.match import LocalMatch
from cardhall.log import Entry
from cardhall.referee import Referee
from cardhall.replay import Mismatch, replay, same_save
from cardhall.rules import GAMES, OPEN, tell
from cardhall.rules.additions import Addition
from cardhall.rules.flip.game import Flip
from cardhall.rules.options import Option
from cardhall.verify import verify

# Played by release 1.0.0: each match's export, its log with the secrets in, and a save of every tenth position.
RELEASED = json.loads(lzma.decompress((Path(__file__).parents[1] / "data/releases/1.0.0-matches.json.xz").read_bytes()))
each_released = pytest.mark.parametrize("old", RELEASED, ids=lambda old: old["export"]["game"])


class LaterFlip(Flip):
    """Flip as a later release might have it."""

    known_options = (*Flip.known_options, Option("fancy", False, "Does nothing."))
    additions = (
        Addition(1, options=["fancy"], view_fields=["left"], event_types=["tick"], event_fields={"placed": ["size"]}),
    )

    def view(self, seat):
        return super().view(seat) | {"left": self.cards_left()}

    def _place(self, seat, action, events):
        start = len(events)
        super()._place(seat, action, events)
        events[start]["size"] = len(self.piles[0])
        events.append({"type": "tick"})


@pytest.fixture
def upgraded(monkeypatch):
    monkeypatch.setitem(GAMES, "flip", LaterFlip)


def steps(old, **how):
    export = old["export"]
    setup = (GAMES[export["game"]], len(export["seats"]), bytes.fromhex(export["seed"]), export["options"])
    return replay(*setup, map(Entry._make, old["log"]), **how)


def play_on(match):
    while not match.referee.over:
        seat = match.referee.to_act[0]
        match.move(seat, match.referee.legal(seat)[-1])
    return json.loads(json.dumps(match.export()))


def resumed(old):
    """The match of an older release, loaded part way through."""
    export, saved = old["export"], old["saves"][1]
    rules = GAMES[export["game"]]
    match = LocalMatch("1", rules, ["ada"] * len(export["seats"]), bytes.fromhex(export["seed"]), export["options"])
    match.referee, match.entries = Referee.load(rules, saved), [*map(Entry._make, old["log"][: saved["seq"]])]
    return match


@each_released
def test_a_released_export_verifies(old, upgraded):
    assert same_save(verify(old["export"]), old["saves"][-1])


@each_released
def test_a_released_log_replays_through_each_of_its_saves(old, upgraded):
    saves = {saved["seq"]: saved for saved in old["saves"]}
    for step in steps(old, check=True):
        if step.entry.seq in saves:
            assert same_save(step.referee, saves[step.entry.seq])
            assert same_save(step.referee, old["saves"][0]) == (step.entry.seq == 1)


@each_released
def test_a_released_save_plays_on_and_its_mixed_log_verifies(old, upgraded):
    assert verify(play_on(resumed(old))).over


def test_a_replay_resumes_from_a_save():
    old = RELEASED[0]
    saved = old["saves"][2]
    *_, last = steps(old | {"log": old["log"][saved["seq"] :]}, resume=Referee.load(GAMES["uno-flip"], saved))
    assert same_save(last.referee, old["saves"][-1])


def test_a_stored_entry_that_told_a_secret_is_caught_without_quoting_it():
    old = copy.deepcopy(RELEASED[0])
    old["log"][0][-1] = tell(old["log"][0][-1], OPEN)
    with pytest.raises(Mismatch) as caught:
        list(steps(old, check=True))
    assert caught.value.summary == "entry 1 differs from the replay in its events."


def removals(export):
    """Copies of an export that each lack one option, view field, event or field of an event."""
    seen = set()
    paths = [(part, name) for part in ("options", "view") for name, value in export[part].items() if value is not None]
    for number, entry in enumerate(export["log"]):
        for place, event in enumerate(entry["events"]):
            if event["type"] not in seen:
                seen.add(event["type"])
                path = ("log", number, "events", place)
                paths += [path, *((*path, name) for name, value in event.items() if value is not None)]
    for *parents, last in paths:
        changed = part = json.loads(json.dumps(export))
        for step in parents:
            part = part[step]
        del part[last]
        yield changed


@pytest.mark.parametrize("old", RELEASED[::2], ids=lambda old: old["export"]["game"])
def test_an_export_that_lacks_anything_of_its_own_time_is_caught(old, upgraded):
    new = play_on(LocalMatch("1", GAMES[old["export"]["game"]], ["ada", "bob"], bytes(32), {"max_moves": 30}))
    assert verify(new).over
    for changed in (*removals(old["export"]), *removals(new)):
        with pytest.raises(Mismatch):
            verify(changed)


def test_a_log_never_goes_back_to_older_fields(upgraded):
    export = play_on(resumed(RELEASED[4]))
    last = next(entry for entry in reversed(export["log"]) if {"type": "tick"} in entry["events"])
    last["events"] = LaterFlip.additions[0].removed_from(last["events"])
    with pytest.raises(Mismatch, match=f"Entry {last['seq']} "):
        verify(export)


def test_an_added_field_is_checked_wherever_it_is_found(upgraded):
    export = copy.deepcopy(RELEASED[4]["export"])
    export["view"]["left"] = [0, 99]
    with pytest.raises(Mismatch, match=r"view\.left"):
        verify(export)


def test_an_export_of_a_newer_release_says_so():
    with pytest.raises(Mismatch, match="this version of Cardhall reads 0 to 0"):
        verify(RELEASED[4]["export"] | {"fields_version": {"deal": 0, "export": 1}})
