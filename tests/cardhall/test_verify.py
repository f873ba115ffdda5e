import copy
import json
import re
from random import Random

import pytest

from cardhall.local.loading import load_bot
from cardhall.local.match import LocalMatch
from cardhall.rules import GAMES
from cardhall.verify import Mismatch, read_export, verify

VOID = {"kind": "void", "seat": None, "action": None, "by": "staff", "at": None, "events": []}


def deal(slug="uno-flip", seats=2, **options):
    return LocalMatch("1", GAMES[slug], ["house:eager"] * seats, bytes(range(32)), {"max_moves": 30, **options})


def finish(match):
    match.play_out([load_bot("house:eager")] * len(match.players), pytest.fail)
    return json.loads(json.dumps(match.export()))


def voided(export):
    log = [*export["log"], {"seq": len(export["log"]) + 1, **VOID}]
    return export | {"status": "void", "result": None, "to_act": [], "seq": len(log), "log": log}


@pytest.fixture
def export():
    return finish(deal())


@pytest.mark.parametrize(("slug", "options"), [*((slug, {}) for slug in GAMES), ("flip", {"pace": "beats"})])
def test_a_true_export_replays_to_its_result(slug, options):
    match = deal(slug, **options)
    assert verify(finish(match)).save() == match.referee.save()


def test_a_resignation_ends_a_match_of_two():
    match = deal()
    match.resign(1)
    assert verify(finish(match)).result.ending == "resigned"


def test_a_seat_that_resigns_from_three_ranks_last():
    match = deal(seats=3)
    match.resign(0)
    assert verify(finish(match)).result.ranks[0] == 3


def test_a_void_match_verifies_whenever_it_was_voided(export):
    running = deal().export() | {"seed": export["seed"]}
    assert verify(voided(export)).over
    assert not verify(voided(running)).over
    assert verify(voided(export | {"log": [], "view": None})) is None


def test_an_export_may_hold_a_players_own_view():
    match = deal()
    assert verify(finish(match) | match.describe(1)).over


def test_unknown_fields_are_ignored(export):
    for part in (export, export["log"][1], export["log"][1]["events"][0], export["view"], export["result"]):
        part["added_later"] = 1
    assert verify(export).over


def put(export, path, value):
    *parents, last = path
    for step in parents:
        export = export[step]
    export[last] = value


@pytest.mark.parametrize(
    ("path", "value", "named"),
    [
        (["seed"], "00" * 32, "seed: its SHA-256 is not seed_hash"),
        (["seed"], None, "seed: it is null"),
        (["format"], 2, "format: it is 2"),
        (["game"], "snap", "game: There is no game 'snap'"),
        (["rules_version"], 99, "rules_version: it is 99"),
        (["status"], "active", "status: "),
        (["status"], "void", "status: it is void, but the last entry"),
        (["options", "max_moves"], 31, "): events: its length is"),
        (["options", "cheat"], True, "options.cheat: Unknown option"),
        (["seq"], 5, "seq: it is 5, but the replay gives 31"),
        (["view", "top"], "x", 'view.top: it is "x"'),
        (["view", "round"], True, "view.round: it is true"),
        (["result", "scores"], [0, 7], "result.scores[1]: it is 7"),
        (["result"], None, "result: it is null"),
        (["log", 0, "events"], [], "Entry 1 (the deal): events: its length is 0"),
        (["log", 4, "seq"], 6, "Entry 5: seq: it is 6"),
        (["log", 4, "seat"], -1, "Entry 5: seat: this match has no seat -1"),
        (["log", 4, "action"], "play gold-1", "Entry 5: Seat"),
        (["log", 4, "kind"], "void", "Entry 5: kind"),
        (["log", 4, "events", 0, "type"], "x", '): events[0].type: it is "x"'),
    ],
)
def test_a_change_is_named(export, path, value, named):
    put(export, path, value)
    with pytest.raises(Mismatch, match=re.escape(named)):
        verify(export)


def test_the_clock_cant_be_blamed_for_a_move_that_it_would_not_play(export):
    entry = next(entry for entry in export["log"][1:] if entry["action"].startswith("play"))
    entry["by"] = "clock"
    with pytest.raises(Mismatch, match=f"Entry {entry['seq']} .* the clock would have played"):
        verify(export)


def test_a_log_that_stops_early_is_refused(export):
    del export["log"][20:]
    with pytest.raises(Mismatch, match="log: it stops at entry 20"):
        verify(export)


def test_a_move_after_the_end_is_refused(export):
    export["log"].append(export["log"][-1] | {"seq": 32})
    with pytest.raises(Mismatch, match="Entry 32: The match is over"):
        verify(export)


def paths_in(data, path=()):
    children = data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ()
    for step, child in children:
        yield (*path, step)
        yield from paths_in(child, (*path, step))


def test_junk_in_any_checked_place_is_a_mismatch_and_never_a_crash():
    export, rng = finish(deal(max_moves=4)), Random(1)
    unchecked = {"id", "rated", "tournament", "clock", "player", "bank_ms", "deadline", "at", "by"}
    unchecked |= {"unrated_reason", "house_delay", "version", "seated", "left", "seed_given", "void_reason"}
    unchecked |= {
        "invite_only",
        "invite_token",
        "created_at",
        "ended_at",
        "notes",
        "display_name",
        "private",
        "metadata",
    }
    for path in paths_in(export):
        changed = copy.deepcopy(export)
        put(changed, path, rng.choice(["junk", -7, 10**30, [["junk"]], 1.5]))
        if unchecked.isdisjoint(path):
            with pytest.raises(Mismatch):
                verify(changed)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_file_is_read_as_people_save_it(export, encoding):
    export["id"] = "café"
    text = json.dumps(export, indent=4, ensure_ascii=False).replace("\n", "\r\n").replace('"seq": 31', '"seq": 31.0')
    assert verify(read_export(f"\r\n{text}\r\n".encode(encoding))).seq == 31


@pytest.mark.parametrize(
    ("saved", "named"),
    [
        (b"", "empty"),
        (b'{\n"a": ', "line 2"),
        (b"[]", "one JSON object"),
        (b"[" * 10**5, "deep"),
        (b"9" * 10**4, "huge"),
        ('{"id": "café"}'.encode("cp1252"), "UTF-8"),
    ],
    ids=["empty", "cut", "list", "deep", "huge", "code page"],
)
def test_a_file_that_is_no_export_says_why(saved, named):
    with pytest.raises(Mismatch, match=named):
        read_export(saved)
