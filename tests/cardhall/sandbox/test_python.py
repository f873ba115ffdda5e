"""Ordinary Python works in the runner as it does outside."""

import runpy
import subprocess
import sys
import zlib

import pytest

from cardhall.bots import house_bots
from cardhall.bots.runners.function import SANDBOX_PYTHON
from cardhall.rules import GAMES
from cardhall.sandbox import FuelLimits, check, limits, load_program, read_path
from tests.support.sandbox import STARTER, doing, first_reply, house_code, play, plays_as, python_program
from tests.support.servers import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]  # the first test may have to build the runner


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("name", ["tactician", "searcher", "master"])
def test_a_house_bots_code_makes_the_same_moves_inside_and_never_needs_half_its_bank(name, game):
    replies, log = play(python_program(house_code(name)), game, moves=60)
    assert not any(reply.mistake for reply in replies)
    assert sum(max(0, reply.fuel - FuelLimits().allowance) for reply in replies) < FuelLimits().bank / 2
    assert plays_as(house_bots(game)[f"house:{name}"].choose, game, log, moves=60)


def test_a_bot_that_uses_the_tracker_and_a_trained_bot_play_inside_as_they_do_outside(tmp_path):
    trained = tmp_path / "trained.py"
    subprocess.run([sys.executable, ROOT / "examples/train.py", trained, "--batches", "2"], check=True)
    tracking = doing(
        """
        held = turn.tracker.hand(1)
        assert all(face in faces for face, faces in zip(turn.sample().view(1)["hand"], held))
        return turn.legal[sum(map(len, held)) % len(turn.legal)]
        """
    )
    for code, game in ((tracking, "uno-flip"), (trained.read_text(), "uno")):
        replies, log = play(python_program(code), game, moves=60)
        assert not any(reply.mistake for reply in replies)
        exec(code, outside := {})
        assert plays_as(outside["choose"], game, log, moves=60)


def test_a_set_of_strings_has_one_order_in_every_build_of_the_runner():
    code = doing("print(hash('red'), *sys.version_info[:2])", before="import sys")
    assert first_reply(python_program(code)).note == "996501244 {} {}".format(*SANDBOX_PYTHON)


def test_a_match_repeats_to_the_unit_of_fuel_whatever_the_bot_draws_on():
    code = doing(
        """
        until = time.monotonic() + 0.002
        while time.monotonic() < until:
            turn.notes["n"] = turn.notes.get("n", 0) + 1
        print(turn.notes, set(turn.legal), id(object()), os.urandom(4), random.Random().random(), time.time())
        return random.choice(turn.legal)
        """,
        before="import os, random, time",
    )
    first, again = play(python_program(code)), play(python_program(code))
    assert first == again
    assert len({reply.note for reply in first[0]}) == len(first[0])
    assert not any(reply.mistake for reply in first[0])


def test_a_bot_is_compiled_once_and_still_hears_what_python_says_about_its_source():
    helpers = "".join(f"def helper{number}(cards):\n    return sorted(cards)[{number}:]\n" for number in range(100))
    once = first_reply(python_program(doing("pass", before=helpers)))
    warned = first_reply(python_program(doing("turn.seat is 0", before=helpers)))
    too_long = first_reply(python_program(doing("pass", before=f"{helpers}#{' ' * limits.ANSWER_BYTES}")))
    assert (once.note, too_long.note, once.mistake, too_long.mistake) == (None,) * 4
    assert "SyntaxWarning" in warned.note
    assert once.fuel < min(warned.fuel, too_long.fuel) / 3


def test_the_log_and_the_events_are_whole_even_if_read_only_now_and_then():
    code = doing("if turn.number % 3 == 2: print([entry['seq'] for entry in turn.log], len(turn.events))")
    replies, log = play(python_program(code))
    moves = [entry.seq for entry in log if entry.seat == 0]
    since_last = sum(len(entry.told_to(0)["events"]) for entry in log[moves[1] - 1 : moves[2] - 1])
    assert replies[2].note == f"{list(range(1, moves[2]))} {since_last}"


FILES = {
    "helper.py": "\ufeffNAME = 'héllo'\r\n",
    "statistics.py": "OWN = True",
    "pack/__init__.py": "from . import inner",
    "pack/inner.py": "import dataclasses\n@dataclasses.dataclass\nclass Model:\n    size: int = 3",
    "pack/table.csv": "a,b\r\n1,2\r\n",
    "loose/part.py": "N = 7",
    "weights.bin": b"\0\xff",
}
WORKS = {
    "import helper; print(helper.NAME)": "héllo",
    "import statistics, loose.part; print(statistics.OWN, loose.part.N)": "True 7",
    "import pack, pickle; print(pickle.loads(pickle.dumps(pack.inner.Model())))": "Model(size=3)",
    "print(open('weights.bin', 'rb').read())": r"b'\x00\xff'",
    "from pathlib import Path; print((Path(__file__).resolve().parent / 'pack/table.csv').read_text())": "a,b\n1,2",
    "import importlib.resources as r; print(r.files('pack').joinpath('table.csv').read_text()[0])": "a",
    "import pathlib; print(sorted(p.name for p in pathlib.Path('pack').rglob('*.csv')))": "['table.csv']",
    "import glob, os; print(glob.glob('*.bin'), os.path.getsize('weights.bin'))": "['weights.bin'] 2",
    "import os; print([folder for folder, _, _ in os.walk('.')], os.path.exists('no'))": (
        "['.', './loose', './pack'] False"
    ),
    "import logging; logging.basicConfig(format='%(asctime).4s %(message)s'); logging.warning('hi')": "2023 hi",
    "import warnings; warnings.warn('old')": "UserWarning: old",
    "import sys; print('a', end='', file=sys.stderr); turn.note('b')": "a\nb",
    "import datetime as d; print(d.datetime.now().year, d.date.today().year, d.datetime.now(d.UTC).year)": "2023 " * 2,
    "import time; t = time.time(); time.sleep(100); print(round(time.time() - t), time.strftime('%Y'))": "100 2023",
    "import timeit; print(timeit.timeit('1', number=5) > 0, 5 < turn.time_left < 6)": "True True",
    "import uuid, secrets; print(len(uuid.uuid4().hex), len(secrets.token_hex(2)))": "32 4",
    "import decimal, fractions; print(decimal.Decimal(1) / 8, fractions.Fraction(2, 4))": "0.125 1/2",
    "import gzip, hashlib; print(gzip.decompress(gzip.compress(b'x')), hashlib.md5().hexdigest()[:4])": "b'x' d41d",
    "import queue; q = queue.PriorityQueue(); q.put(1); print(q.get())": "1",
    "import gc; gc.collect(); breakpoint()": "does nothing",
    "print(turn.sample().view(turn.seat)['hand'] == turn.view['hand'])": "True",
    "from cardhall import Turn; from cardhall.rules import new_game; print(new_game('flip').seats)": "2",
    "print('\\ud800\\0')": "??",
}


@pytest.mark.parametrize("line", WORKS)
def test_ordinary_python_works(line):
    reply = first_reply(python_program(doing(line), **FILES))
    assert (reply.mistake, reply.detail) == (None, "")
    assert WORKS[line] in reply.note


def test_a_file_with_a_byte_order_mark_and_crlf_passes_the_check():
    assert check(python_program("\ufeff" + STARTER.replace("\n", "\r\n")))[:2] == (list(GAMES), "")


def test_a_traceback_has_the_authors_lines_and_none_of_ours():
    program = python_program(
        doing("print('before'); helper.fail()", "import helper"), **{"helper.py": "def fail():\n  1 / 0"}
    )
    reply = first_reply(program)
    assert (reply.mistake, reply.note) == ("error", "before")
    assert [line.strip() for line in reply.detail.splitlines() if line.strip(" ~^")] == [
        "Traceback (most recent call last):",
        'File "/bot/bot.py", line 3, in choose',
        "print('before'); helper.fail()",
        'File "/bot/helper.py", line 2, in fail',
        "1 / 0",
        "ZeroDivisionError: division by zero",
    ]


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("import numpy as np", "A hosted bot can't use numpy"),
        ("def choose(turn)\n    pass", "def choose(turn)\n                    ^\nSyntaxError: expected ':'"),
        ("return 1", "'return' outside function"),
        ("x = 1".encode("utf-16"), "Save it as UTF-8"),
        ("def chose(turn): pass", "no function `choose(turn)`"),
        ("async def choose(turn): pass", "not `async`"),
        ("def choose(turn): return 3", "not a string"),
        (doing("turn.lgeal"), "Did you mean: 'legal'?"),
    ],
)
def test_the_check_says_why_a_bot_plays_nothing(code, said):
    checked = check(python_program(code))
    assert checked.games == []
    assert checked.problem.count(said) == 1


def test_the_check_lists_the_games_that_a_bot_gets_through():
    checked = check(python_program(doing("assert turn.game != 'flip'")))
    assert checked.games == [slug for slug in GAMES if slug != "flip"]
    assert checked.problem.startswith("In flip:\nTraceback")


def test_weights_that_are_too_large_as_source_are_sent_to_a_data_file():
    weights = ", ".join(f"0.{n:06}" for n in range(360_000))
    assert "in a data file" in first_reply(python_program(doing("pass", f"WEIGHTS = [{weights}]"))).detail


def test_a_data_file_of_the_largest_size_loads_whole():
    data = bytes(range(251)) * (limits.UPLOAD_BYTES // 252)
    code = doing(
        "print(zlib.crc32(weights), open('z').read())", "import zlib\nweights = bytearray(open('w', 'rb').read())"
    )
    assert first_reply(python_program(code, w=data, z="last")).note == f"{zlib.crc32(data)} last"


def test_a_trained_network_plays_the_same_outside_and_inside(tmp_path):
    options = ["--decisions", "2000", "--epochs", "3", "--hidden", "32", "16"]
    subprocess.run([sys.executable, ROOT / "examples/network/train.py", tmp_path, *options], check=True)
    replies, log = play(load_program(read_path(tmp_path)), "uno", moves=200)
    assert not any(reply.mistake for reply in replies)
    assert plays_as(runpy.run_path(tmp_path / "bot.py")["choose"], "uno", log, moves=200)
    assert sum(reply.action.startswith("play") for reply in replies if reply.action) > len(replies) / 4
