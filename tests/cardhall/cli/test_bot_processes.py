"""Bots in processes of their own, through the commands that an author types."""

import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from cardhall.bots.runners.function import SANDBOX_PYTHON
from tests.support.servers import wait_for

pytestmark = pytest.mark.slow

SHORT = ("-o", "max_moves=40", "--seed", 1)
FIRST_LEGAL = "def choose(turn):\n    return turn.legal[0]\n"
PROGRAM = """\
import json, sys
seen = {}
for line in sys.stdin:
    turn = json.loads(line)
    log = seen.setdefault((turn["match"], turn["seat"]), [])
    log += turn["log"]
    assert [entry["seq"] for entry in log] == list(range(1, len(log) + 1))
    EXTRA
    print(json.dumps({"action": turn["legal"][-1], "note": f"{sorted(turn)} {turn['params']}"}) if turn["due"] else "")
"""


def program(extra="pass"):
    Path("program.py").write_text(PROGRAM.replace("EXTRA", extra))
    return f"cmd:{shlex.quote(sys.executable)} program.py"


def once(fault):
    """Python that commits a fault at its third turn, in only one of the bot's processes."""
    return f"if NUMBER == 2 and not __import__('os').path.exists('done'): open('done', 'w').close(); {fault}"


def saved(folder="kept"):
    return [json.loads(file.read_text()) for file in sorted(Path(folder).iterdir())]


def mistakes(played):
    return [bot["mistakes"] for bot in json.loads(played.out)["bots"]]


def arena_process(*arguments, **more):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **more}
    command = [sys.executable, "-m", "cardhall", "arena", *map(str, arguments)]
    default_sigint = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    return subprocess.Popen(command, preexec_fn=default_sigint, start_new_session=True, **pipes)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_bot_can_spoil_nothing_of_its_opponents_or_the_referees(cardhall, jobs):
    Path("model.py").write_text("class Model: ...")
    Path("vandal.py").write_text(
        "import pickle, random\nfrom model import Model\nclass Own: ...\n"
        "def choose(turn):\n"
        "    pickle.loads(pickle.dumps([Model(), Own()]))\n"
        "    random.seed(1)\n"
        "    for event in turn.events:\n"
        "        event['psst'] = 1\n"
        "        (event.get('faces') or []).sort()\n"
        "    return turn.legal[0]"
    )
    Path("honest.py").write_text(FIRST_LEGAL)
    Path("dice.py").write_text(
        "import random\ndef choose(turn):\n"
        "    assert not any('psst' in event for event in turn.events)\n"
        "    turn.note(random.random())\n"
        "    return turn.legal[-1]"
    )
    for bot in ("vandal", "honest"):
        assert mistakes(cardhall("arena", bot, "dice", "-n", 2, "-j", jobs, "--save", bot, "--json", *SHORT)) == [0, 0]
    cardhall("verify", "vandal")
    assert [(m["log"], m["notes"]) for m in saved("vandal")] == [(m["log"], m["notes"]) for m in saved("honest")]
    assert len({note["note"] for note in saved("vandal")[0]["notes"]}) > 5


def test_one_file_meets_itself_with_other_parameters(cardhall):
    Path("a.py").write_text("def choose(turn):\n    return turn.legal[turn.params['pick']] if turn.due else None")
    duel = cardhall("duel", "a.py:pick=-1", "a.py:pick=0", "--elo1", 200, "-o", "max_moves=200", "-j", 1, "--seed", 1)
    assert "a:pick=-1 is better than a:pick=0." in duel.out


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_program_gets_each_log_entry_once_and_its_notes_are_saved(cardhall, jobs):
    played = cardhall("arena", f"{program()}:depth=3", "-n", 4, "-j", jobs, "--save", "kept", "--json", *SHORT)
    assert mistakes(played) == [0, 0]
    fields = sorted(["match", "game", "options", "seat", "number", "view", "legal", "due", "log", "seed", "params"])
    assert {note["note"] for match in saved() for note in match["notes"]} == {f"{fields} {{'depth': 3}}"}


def test_a_person_plays_a_program(cardhall):
    shown = cardhall("play", program(), "-o", "max_moves=10", "--delay", 0, stdin="1\n" * 10).out
    assert "program" in shown.splitlines()[-1]


@pytest.mark.parametrize("kind", ["python", "program"])
@pytest.mark.parametrize(
    ("fault", "named", "ending"),
    [
        ("__import__('ctypes').string_at(0)", "died of SIGSEGV", "move_limit"),
        ("__import__('time').sleep(600)", "no answer in 3 s", "forfeit"),
    ],
)
def test_a_bot_that_crashes_or_hangs_is_named_and_started_again(cardhall, kind, fault, named, ending):
    Path("faulty.py").write_text(
        f"def choose(turn):\n    assert turn.log[0]['seq'] == 1\n    {once(fault)}\n    return turn.legal[0]".replace(
            "NUMBER", "turn.number"
        )
    )
    bot = "faulty" if kind == "python" else program(once(fault).replace("NUMBER", "turn['number']"))
    played = cardhall("arena", bot, "-n", 2, "-j", 1, "--move-seconds", 3, "--save", "kept", "--json", *SHORT)
    assert mistakes(played) == [1, 0]
    assert played.err.startswith(f"{'faulty' if kind == 'python' else 'program'} made a mistake in match 1")
    assert named in played.err
    assert [match["result"]["ending"] == "forfeit" for match in saved()] == [ending == "forfeit", False]
    cardhall("verify", "kept")


def test_a_house_bot_plays_on_for_one_that_forfeits_at_a_table_of_three(cardhall):
    Path("dies.py").write_text("import os\ndef choose(turn):\n    os._exit(1)")
    cardhall("arena", "dies", "house:eager", "house:random", "-n", 1, "--save", "kept", *SHORT)
    (match,) = saved()
    (seat,) = [seat["seat"] for seat in match["seats"] if seat["left"] == "forfeit"]
    assert (match["result"]["ranks"][seat], match["seq"]) == (3, 42)
    cardhall("verify", "kept")


@pytest.mark.parametrize(
    ("extra", "status", "named"),
    [("sys.exit(7)", 1, "status 7 before its first answer"), ("print('x' * 2**21)", 0, "over 1,048,576 bytes")],
)
def test_a_program_that_does_not_speak_the_protocol_is_told_so(cardhall, extra, status, named):
    assert named in cardhall("arena", program(extra), "-n", 1, status=status).err


def test_a_bot_that_does_not_load_is_named_from_any_process(cardhall):
    Path("broken.py").write_text("import nope")
    assert "broken.py could not be loaded" in cardhall("arena", "broken.py", "-j", 2, status=1).err


def test_a_bot_may_save_its_work_as_it_exits(cardhall):
    Path("learner.py").write_text(f"import atexit\natexit.register(open, 'weights', 'w')\n{FIRST_LEGAL}")
    cardhall("arena", "learner.py", "-n", 1, *SHORT)
    assert Path("weights").exists()


def test_with_one_job_a_breakpoint_reads_the_keyboard_and_has_no_time_limit(cardhall):
    Path("a.py").write_text(
        "def choose(turn):\n    if turn.number == 1:\n        breakpoint()\n    return turn.legal[0]"
    )
    with arena_process("a.py", "-n", 1, "-j", 1, "--move-seconds", 2, "--json", *SHORT, stdin=subprocess.PIPE) as arena:
        assert "choose()" in arena.stderr.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            arena.wait(3)
        out, err = arena.communicate("p 'number', turn.number\nc\n", timeout=60)
    assert "('number', 1)" in err
    assert json.loads(out)["bots"][0]["mistakes"] == 0


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(("number", "send"), [(signal.SIGTERM, os.kill), (signal.SIGTERM, os.killpg), (2, os.killpg)])
def test_a_signal_gives_the_results_so_far_and_leaves_no_process(cardhall, jobs, number, send):
    stuck = program("if int(turn['match']) > 20: open('stuck', 'w').close(); __import__('time').sleep(600)")
    Path("a.py").write_text(FIRST_LEGAL)
    with arena_process(stuck, "a.py", "-j", jobs, "--json", *SHORT) as arena:
        wait_for(Path("stuck").exists, 60)
        children = psutil.Process(arena.pid).children(recursive=True)
        send(arena.pid, number)
        out, err = arena.communicate(timeout=30)  # every child holds these pipes
    assert (arena.returncode, err) == (128 + number, "Stopped early.\n")
    assert json.loads(out)["matches"] == 20 or jobs == 2
    assert len(children) >= 2 * jobs


def test_ctrl_c_while_processes_start_prints_no_traceback(cardhall):
    Path("a.py").write_text(FIRST_LEGAL)
    for started in (1, 2, 4):
        with arena_process("a.py", "-n", 100_000, "-j", 2) as arena:
            while len(psutil.Process(arena.pid).children(recursive=True)) < started:
                assert arena.poll() is None
            os.killpg(arena.pid, signal.SIGINT)
            _, err = arena.communicate(timeout=30)
        assert (arena.returncode, "Traceback" in err) == (130, False), err


@pytest.mark.parametrize("streams", ["> out 2>&1 < /dev/null", "> out", ">> out <&-"])
def test_a_bot_may_print_wherever_the_streams_go(tmp_path, streams):
    (tmp_path / "a.py").write_text("def choose(turn):\n    print('hello ♥')\n    return turn.legal[0]\n")
    command = f"{shlex.quote(sys.executable)} -m cardhall arena a.py -n 1 --seed 1 -o max_moves=4 --json {streams}"
    ended = subprocess.run(command, shell=True, cwd=tmp_path, stderr=subprocess.PIPE, text=True, check=True)
    assert '"mistakes": 1' not in (written := (tmp_path / "out").read_text())
    assert '"matches": 1' in written
    assert "hello ♥" in ended.stderr + written


@pytest.mark.skipif(sys.version_info >= SANDBOX_PYTHON, reason="this Python is as new as the sandbox's")
def test_using_a_newer_python_gets_one_hint(cardhall):
    Path("a.py").write_text(
        "import functools, heapq\ndef choose(turn):\n"
        "    if turn.number % 2:\n        functools.Placeholder\n    heapq.heappush_max([], 1)\n"
    )
    shown = cardhall("arena", "a.py", "-n", 2, "-j", 1, *SHORT).err
    assert shown.count("AttributeError") == shown.count("add --sandbox") == 1
    Path("b.py").write_text("def choose(turn):\n    turn.legal.frist\n")
    assert "--sandbox" not in cardhall("arena", "b.py", "-n", 1, *SHORT).err
