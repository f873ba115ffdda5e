"""The arena and the sandbox agree: the same student's folder gives the same results in both."""

import encodings
import hashlib
import pkgutil
import shutil
import subprocess
import sys
import textwrap
from contextlib import closing
from importlib.util import find_spec
from itertools import count

import pytest

from cardhall.bots.asking import ask
from cardhall.bots.match import BotMatch
from cardhall.bots.runners.processes import RunSettings
from cardhall.local.loading import load_bot
from cardhall.rules import get_game
from cardhall.sandbox import read_path
from tests.support.postgres import program as installed
from tests.support.sandbox import SEED

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]  # the first test may have to build the runner

# It runs the program that it is given, and notes its `result`.
BOT = """
import warnings
warnings.simplefilter("ignore")
def choose(turn):
    exec(turn.params["program"], names := {"__name__": __name__, "__file__": __file__})
    turn.note(ascii(names.get("result")))
    return turn.legal[0]
"""
FOLDER = {
    "bot.py": BOT,
    "données.json": '{"é": 1}',
    "data/table.csv": "a,b\r\n1,2\r\n",
    "data/old.txt": "café".encode("cp1252"),
    "helper.py": "\ufeffimport bot\nNAME = 'héllo'\r\n",
    "latin.py": "# coding: cp1250\nNAME = 'Łódź'".encode("cp1250"),
    "pack/__init__.py": "from . import inner",
    "pack/inner.py": "import dataclasses\n@dataclasses.dataclass\nclass Model:\n    size: int = 3",
    "email/note.txt": "A folder of data hides no module.",
}
# Some are in use before the bot loads, some are imported later, some are built in, and one is installed.
OWN_NAMES = ["random", "statistics", "types", "queue", "time", "math", "code", "test", "token", "select", "rich"]
OWN_PACKAGES = ["json", "html", "collections", "unittest", "bot"]

PROGRAMS = {
    "big numbers": "from math import factorial as f; result = f(3000) // f(1500) % 1009, str(f(1000))[:9]",
    "doctest": """
        import doctest
        test = doctest.DocTestParser().get_doctest(">>> 1 + 1\\n2\\n>>> 2\\n3", {}, "sums", None, 0)
        result = tuple(doctest.DocTestRunner().run(test, out=len))[:2]
    """,
    "unittest": """
        import io, unittest, unittest.mock
        class Test(unittest.TestCase):
            def test(self): self.assertEqual(unittest.mock.Mock(return_value=1)(), 1)
        result = unittest.TextTestRunner(io.StringIO()).run(Test("test")).wasSuccessful()
    """,
    "xml": "import xml.etree.ElementTree as E, xml.dom.minidom as M; "
    "result = E.fromstring('<a b=\"1\"/>').attrib, M.parseString('<a/>').toxml()",
    "email": "import email; result = email.message_from_string('A: b\\n\\nc')['a']",
    "archives": """
        import io, tarfile, zipfile
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive: archive.write("helper.py")
        with tarfile.open(fileobj=io.BytesIO(), mode="w:gz") as tar: tar.addfile(tarfile.TarInfo("a"))
        result = zipfile.ZipFile(packed).namelist(), tar.name
    """,
    "a database": "import sqlite3; result = sqlite3.connect(':memory:').executescript('create table t(a)')"
    ".execute('insert into t values (1) returning a').fetchall()",
    "waiting": "import threading; result = threading.Event().wait(0.001), open('helper.py', 'rb').peek()[:3]",
    "dates": "import datetime as d; result = d.datetime.strptime('2 Mar 2031', '%d %b %Y').isoformat()",
    "time zones": """
        import datetime as d, zoneinfo
        paris = zoneinfo.ZoneInfo("Europe/Paris")
        result = [d.datetime(2031, month, 1, tzinfo=paris).isoformat() for month in (1, 7)]
        result += ["Asia/Tokyo" in zoneinfo.available_timezones()]
        try: zoneinfo.ZoneInfo("Nowhere")
        except KeyError as error: result += [type(error).__name__]
    """,
    "an event loop": """
        import asyncio
        result = []
        async def later(seconds): result.append(await asyncio.sleep(seconds, seconds))
        async def main():
            await asyncio.gather(later(0.2), later(0))
            try: await asyncio.wait_for(asyncio.Queue().get(), 0.01)
            except TimeoutError: result.append("late")
        asyncio.run(main())
    """,
    "profiling": """
        import cProfile, pstats
        def work(): pass
        with cProfile.Profile() as profile: work(), work()
        result = pstats.Stats(profile).get_stats_profile().func_profiles["work"].ncalls
    """,
    "hashes": """
        import hashlib
        names = sorted(hashlib.algorithms_guaranteed - {"shake_128", "shake_256"})
        result = [hashlib.new(name, b"a").hexdigest()[:8] for name in names], hashlib.shake_128().hexdigest(4)
    """,
    "names of characters": r"result = '\N{BLACK SPADE SUIT}', 'é'.encode('ascii', 'namereplace')",
    "futures": "import concurrent.futures as c; f = c.Future(); f.set_result(1); result = f.result()",
    "scheduling": "import sched; s = sched.scheduler(); result = []; s.enter(0.001, 1, result.append, [1]); s.run()",
    "the streams' kinds": """
        import io, sys
        result = [(isinstance(s, io.TextIOWrapper), s.fileno(), s.writable(), s.name) for s in (sys.stdout, sys.stderr)]
        result += [sys.stdin.read(), sys.stdin.buffer.read()]
    """,
    "the null device": """
        import contextlib, os
        with open(os.devnull, "w") as null, contextlib.redirect_stdout(null): print("unseen")
        result = open(os.devnull).read(), open(os.devnull, "wb").write(b"abc")
    """,
    "relative paths": """
        import csv, json, pathlib
        result = json.load(open("données.json", encoding="utf-8")), list(csv.reader(open("./data/../data/table.csv")))
        result += pathlib.Path("data/old.txt").read_text("cp1252"), open("helper.py").mode, open("helper.py").name
    """,
    "the working folder": """
        import glob, os, pathlib
        result = pathlib.Path.cwd() == pathlib.Path(__file__).parent, sorted(glob.glob("d*/*") + os.listdir("data"))
    """,
    "a missing file": "import os\ntry: open('none')\nexcept OSError as error: result = type(error), error.filename",
    "own modules": "import helper, latin; result = helper.NAME, latin.NAME, helper.bot.__name__",
    "own packages": "import pack, pickle; result = pickle.loads(pickle.dumps(pack.inner.Model()))",
    "own source": "import inspect, pack; result = inspect.getsource(pack.inner.Model)",
}
PRINTING = {
    "reconfigure": "sys.stdout.reconfigure(encoding='utf-8', line_buffering=True); print('hé')",
    "the buffer": "sys.stdout.buffer.write('hé\\n'.encode()); sys.stdout.flush()",
    "a new wrapper": "w = io.TextIOWrapper(sys.stdout.buffer, 'utf-8'); print('hé', file=w); w.detach().flush()",
    "a descriptor": "os.write(2, 'hé\\n'.encode())",
    "opening one": "print('hé', file=open(sys.stderr.fileno(), 'w', encoding='utf-8', closefd=False), flush=True)",
    "the original": "print('hé', file=sys.__stderr__)",
}

NEED_A_SYSTEM = """
    crypt ctypes curses ensurepip fcntl grp idlelib mmap nis ossaudiodev pty pwd readline resource
    spwd syslog termios tkinter tty turtle turtledemo pydoc_data
"""
NEED_A_C_LIBRARY = "bz2 lzma ssl"
GONE_FROM_NEWER_PYTHON = """
    aifc asynchat asyncore audioop cgi cgitb chunk distutils imghdr imp lib2to3 mailcap nntplib pipes smtpd sndhdr
    sunau telnetlib uu xdrlib
"""
_matches = count()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def run(bot, program):
    """What it noted, or its mistake. The sandbox gives each program a fresh instance."""
    match = BotMatch(get_game("uno"), 2, SEED, {}, name := str(next(_matches)))
    match.seats[seat := match.referee.to_act[0]].params = {"program": textwrap.dedent(program)}
    _, note, mistake = ask(bot.runner, match.turn(seat))
    bot.runner.forget(name, seat)
    return mistake or note


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write(tmp_path_factory.mktemp("student") / "my bot", FOLDER)


@pytest.fixture(scope="module")
def hosted(folder):
    return load_bot(str(folder), RunSettings(sandbox=True))


@pytest.fixture(scope="module")
def plain(folder):
    with closing(load_bot(str(folder))) as bot:
        yield bot


@pytest.mark.parametrize("name", PROGRAMS)
def test_an_ordinary_program_gives_the_same_result(plain, hosted, name):
    expected = run(plain, PROGRAMS[name])
    assert isinstance(expected, str)
    assert expected != "None"
    assert run(hosted, PROGRAMS[name]) == expected


def test_every_way_of_printing_prints(folder, hosted, capfd):
    with closing(load_bot(str(folder))) as plain:  # started here, so that its output is captured
        for name, line in PRINTING.items():
            assert run(plain, f"import io, os, sys; {line}") == "None", name
            assert run(hosted, f"import io, os, sys; {line}") == f"{capfd.readouterr().err}None" == "hé\nNone", name


def test_exactly_the_listed_standard_modules_are_lacking_and_each_says_so(hosted):
    names = sys.stdlib_module_names - {"antigravity", *GONE_FROM_NEWER_PYTHON.split()}  # the first opens a browser
    here = {name for name in names if name[0] != "_" and find_spec(name)}
    assert len(here) > 150
    failed = {name: said for name in sorted(here) if not isinstance(said := run(hosted, f"import {name}"), str)}
    assert set(failed) == here & set(f"{NEED_A_SYSTEM} {NEED_A_C_LIBRARY}".split())
    assert [name for name, mistake in failed.items() if "A hosted bot can't use" not in mistake.detail] == []


def test_hashlib_lacks_exactly_what_only_openssl_has(plain, hosted):
    public = [name for name in dir(hashlib) if name[0] != "_"]
    program = f"import hashlib; result = [name for name in {public} if not hasattr(hashlib, name)]"
    assert (run(plain, program), run(hosted, program)) == ("[]", "['pbkdf2_hmac', 'scrypt']")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("import bz2", "bz2, lzma or zstd"),
        ("import compression.zstd", "bz2, lzma or zstd"),
        ("import io, zipfile; zipfile.ZipFile(io.BytesIO(), 'w', zipfile.ZIP_LZMA)", "bz2, lzma or zstd"),
        ("import io, tarfile; tarfile.open(fileobj=io.BytesIO(), mode='w:xz')", "bz2, lzma or zstd"),
        ("import ssl", "OpenSSL"),
        ("from hashlib import scrypt", "OpenSSL"),
        ("import hashlib; hashlib.pbkdf2_hmac", "OpenSSL"),
        ("import hashlib; hashlib.new('sha512_256')", "OpenSSL"),
        ("import asyncio; asyncio.run(asyncio.to_thread(print))", "threads"),
        ("import multiprocessing; multiprocessing.Pool(2)", "processes"),
        ("import signal; signal.alarm(1)", "signals"),
    ],
)
def test_what_the_sandbox_lacks_is_named(hosted, line, cause):
    assert f"A hosted bot can't use {cause}" in run(hosted, line).detail


def test_every_codec_gives_the_same_bytes(plain, hosted):
    not_for_text = ["aliases", "mbcs", "oem", "undefined", "rot_13", "idna", "punycode"]
    names = [each.name for each in pkgutil.iter_modules(encodings.__path__) if each.name not in not_for_text]
    names = [name for name in names if not name.endswith("_codec") and name[0] != "_"]
    assert len(names) > 100
    program = f"""
        import codecs, zlib
        coded = {{name: "aé Łж 日本 한 ♠".encode(name, "replace") for name in {names}}}
        result = [zlib.crc32(data + data.decode(name).encode()) for name, data in coded.items()]
        result += [codecs.encode(b"ab", name) for name in ("base64", "hex", "quopri", "uu")]
        result += [codecs.encode("é.a", name) for name in ("rot13", "idna", "punycode")]
    """
    assert isinstance(expected := run(plain, program), str)
    assert run(hosted, program) == expected


@pytest.mark.parametrize("sandbox", [False, True], ids=["arena", "sandbox"])
def test_its_own_modules_come_first_whatever_they_are_named_and_harm_no_other(tmp_path, sandbox):
    files = {f"{name}.py": "OWN = True" for name in OWN_NAMES}
    files |= {f"{name}/{part}.py": "OWN = True" for name in OWN_PACKAGES for part in ("__init__", "part")}
    names = [*OWN_NAMES, *(f"{name}.part" for name in OWN_PACKAGES if name != "bot")]
    program = f"""
        import {", ".join(names)}
        from html import part
        import difflib, pdb, secrets, datetime
        from cardhall.bots import house_bots
        result = all(module.OWN for module in [part, {", ".join(names)}]), secrets.choice([7]), bool(house_bots("uno"))
        result += (datetime.date(2031, 1, 2).strftime("%d"),)
    """
    with closing(load_bot(str(write(tmp_path, {**files, "bot.py": BOT})), RunSettings(sandbox=sandbox))) as bot:
        assert run(bot, program) == "(True, 7, True, '02')"


@pytest.mark.parametrize(
    "pack",
    [["zip", "-qry", "bot.zip", "my bot"], [sys.executable, "-m", "zipfile", "-c", "bot.zip", "my bot"]],
    ids=["zip", "python"],
)
def test_a_zip_of_a_working_folder_is_the_same_bot(folder, tmp_path, pack):
    working = shutil.copytree(folder, tmp_path / "my bot")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", working / "env"], check=True)
    write(working, {".git/HEAD": "", **{f"env/lib/{n}.py": "" for n in range(300)}})
    subprocess.run([installed(pack[0]), *pack[1:]], cwd=tmp_path, check=True)
    assert read_path(tmp_path / "bot.zip").code_hash == read_path(working).code_hash == read_path(folder).code_hash
    with closing(load_bot(str(tmp_path / "bot.zip"))) as bot:
        assert run(bot, "result = open('données.json').read()") == ascii(FOLDER["données.json"])
