"""`replay`, `rerun` and `reproduce`, as an author types them."""

import json
import re
import sys
from pathlib import Path

import pytest

from cardhall.exports import steps
from cardhall.rules import GAMES
from tests.support.sandbox import component

FILE = "kept/match-00001.json"
# Its note depends on all that `rerun` must restore.
MINDFUL = """\
import random
def choose(turn):
    turn.notes["asked"] = turn.notes.get("asked", 0) + 1
    print("thinking at", len(turn.log))
    turn.note(f"{turn.notes} {len(turn.events)} {turn.params} {turn.rng.random()} {random.random()}")
    plays = [action for action in turn.legal if action.startswith("play") and not action.endswith("uno")]
    return random.choice(plays or turn.legal) if turn.due else None
"""


@pytest.fixture(autouse=True)
def _forget_bots(monkeypatch):
    """`rerun` loads a bot into this process."""
    yield
    sys.modules.pop("mindful", None)


def play(cardhall, *bots, moves=60):
    cardhall("arena", *bots, "-n", 1, "--seed", 1, "-o", f"max_moves={moves}", "--save", "kept")
    return json.loads(Path(FILE).read_text())


@pytest.fixture
def mindful(cardhall):
    Path("mindful.py").write_text(MINDFUL)
    return play(cardhall, "mindful.py:depth=2", "house:random", moves=500)


def game_after(match, move):
    return next(step.referee.game for step in steps(match) if step.entry.seq == move + 1)


@pytest.mark.parametrize("slug", GAMES)
def test_a_replay_numbers_every_move_and_can_stop_at_any(cardhall, slug):
    play(cardhall, "house:eager", "house:random", "-g", slug, moves=20)
    for more in ([], ["--seat", 1], ["--tables"]):
        assert re.findall(r"^ ?(\d+)  ", cardhall("replay", FILE, *more).out, re.MULTILINE) == [*map(str, range(21))]
    for move in (0, 1, 20):
        assert "with all cards" in cardhall("replay", FILE, "--move", move).out


def test_a_move_shows_all_hands_and_both_sides_of_each_card(cardhall):
    whole = game_after(play(cardhall, "house:eager", "house:random", "house:tactician"), 9).open_view()
    shown = cardhall("replay", FILE, "--move", 9).out.partition("After move 9")[2]
    cards = [
        f"{a}/{b}" for seat in zip(whole["hands"], whole["backs"], strict=True) for a, b in zip(*seat, strict=True)
    ]
    assert sorted(re.findall(r"\S+/\S+", shown)) == sorted(cards)


def test_from_one_seats_side_the_other_hand_and_notes_stay_hidden(cardhall, mindful):
    own, other = (set(game_after(mindful, 0).view(seat)["hand"]) for seat in (1, 0))
    shown = set(cardhall("replay", FILE, "--move", 0, "--seat", "House:Random").out.split())
    assert own <= shown
    assert not (other - own - {game_after(mindful, 0).view(1)["top"]}) & shown
    note = mindful["notes"][0]["note"]
    assert [note in cardhall("replay", FILE, *side).out for side in ([], ["-s", 0], ["-s", 1])] == [True, True, False]


def test_a_note_stays_text_in_the_terminal(cardhall):
    match = play(cardhall, "house:eager")
    Path(FILE).write_text(json.dumps(match | {"notes": [{"seq": 2, "seat": 0, "note": "[red]\x1b[2J\nmore"}]}))
    assert re.search(r"# \[red]\\x1b\[2J\n +# more", cardhall("replay", FILE).out)


def test_rerun_gives_a_bot_the_notes_log_randomness_and_parameters_that_it_had(cardhall, mindful):
    note = mindful["notes"][-1]
    move = note["seq"] - 1
    again = cardhall("rerun", "mindful.py", FILE, "--seat", 0, "--move", move)
    assert again.out.count(note["note"]) == again.out.count(f" {mindful['log'][move]['action']}\n       #") == 2
    assert re.findall("thinking at .*", again.out + again.err) == [f"thinking at {move}"]
    assert "'depth': 5" in json.loads(cardhall("rerun", "mindful:depth=5", FILE, "-m", move, "--json").out)["note"]
    whole = json.loads(cardhall("rerun", "mindful", FILE, "--json").out)
    assert (whole["changes"], whole["turns"] > len(mindful["notes"])) == ([], True)


def test_rerun_lists_where_another_bot_would_differ(cardhall):
    match = play(cardhall, "house:eager", "house:random")
    changes = json.loads(cardhall("rerun", "house:tactician", FILE, "--seat", 1, "--json").out)["changes"]
    assert changes
    assert all(one["action"] != one["played"] == match["log"][one["move"]]["action"] for one in changes)


def test_rerun_stops_in_the_debugger_at_that_move_alone(cardhall, mindful, monkeypatch):
    move, stops = mindful["notes"][3]["seq"] - 1, []
    shown = cardhall("rerun", "mindful", FILE, "-m", move, "--debug", stdin="p 'at', len(turn.log)\nc\n").out
    assert f"('at', {move})" in shown
    monkeypatch.setattr(sys, "breakpointhook", lambda: stops.append(1))
    Path("stops.py").write_text("def choose(turn):\n    breakpoint()\n    return 1 / 0")
    assert "ZeroDivisionError" in cardhall("rerun", "stops", FILE, "-m", move).err
    assert stops == [1]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["replay", FILE, "--move", 61], "Give one from 0 to 60"),
        (["replay", FILE, "--seat", 2], "Its seats are 0 (house:eager), 1 (house:random)"),
        (["rerun", "house:eager", FILE, "--move", 0], "Give one from 1 to 60"),
        (["rerun", "house:eager", FILE, "--move", 1, "--seat", 0], "Seat 0 was not asked at move 1"),
        (["rerun", "house:tactician", FILE], "Give --seat"),
        (["reproduce", FILE, "a.py"], "No bot of this match played in the sandbox"),
    ],
)
def test_a_move_or_seat_that_is_not_there_is_named(cardhall, arguments, named):
    play(cardhall, "house:eager", "house:random")
    assert named in cardhall(*arguments, status=1).err


@pytest.mark.parametrize("command", ["verify", "replay"])
@pytest.mark.parametrize(("piece", "count", "limit"), [(b"{},", 2_000_000, "3,000,000 JSON"), (b" ", 2**26, "64 MB")])
def test_a_file_past_the_limit_is_refused_before_it_is_parsed(cardhall, command, piece, count, limit):
    Path("big.json").write_bytes(b"[" + piece * count)
    assert f"the limit is {limit}" in cardhall(command, "big.json", status=1).err


@pytest.mark.slow
def test_a_component_plays_in_the_arena_and_running_out_of_fuel_is_a_timeout(cardhall):
    Path("loops.wasm").write_bytes(component("(loop $again (br $again))"))
    match = play(cardhall, "loops.wasm")
    assert [(entry["kind"], entry["by"]) for entry in match["log"] if entry["seat"] == 0] == [
        *[("move", "clock")] * 3,
        ("forfeit", "clock"),
    ]
    assert "the same 3 moves" in cardhall("reproduce", FILE, "loops.wasm").out
    Path("text.wasm").write_text("hello")
    assert "text.wasm: The file is not WebAssembly" in cardhall("arena", "text.wasm", status=1).err


@pytest.mark.slow
@pytest.mark.timeout(900)  # the first sandbox on a machine builds its runner
def test_a_sandboxed_match_is_reproduced_to_the_unit_of_fuel_and_a_change_is_caught(cardhall):
    Path("mindful.py").write_text(MINDFUL)
    Path("folder").mkdir()
    Path("folder/bot.py").write_text("from helper import choose")
    Path("folder/helper.py").write_text(MINDFUL)
    match = play(cardhall, "mindful.py", "folder", "--sandbox", moves=150)
    assert match["notes"][0]["note"].startswith("thinking at 1\n")
    assert any(seat["hosted"]["passes"] for seat in match["seats"])
    fuel = [f"{seat['hosted']['fuel']:,}" for seat in match["seats"]]
    assert re.findall(r"the same (\S+) fuel", cardhall("reproduce", FILE, "folder", "mindful.py").out) == fuel
    for where in ([], ["--sandbox"]):
        assert json.loads(cardhall("rerun", "mindful.py", FILE, "--json", *where).out)["changes"] == []

    match["seats"][0]["hosted"]["fuel"] += 1
    Path(FILE).write_text(json.dumps(match))
    assert f"now it uses {fuel[0]}" in cardhall("reproduce", FILE, "mindful.py", status=1).out
    Path("mindful.py").write_text(MINDFUL + "# changed")
    assert "is not code that played" in cardhall("reproduce", FILE, "mindful.py", status=1).err
