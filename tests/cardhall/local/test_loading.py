from contextlib import ExitStack, closing

import pytest

from cardhall import Turn
from cardhall.bots.runners import LoadError
from cardhall.local.loading import load_bot
from cardhall.local.specs import is_local, read_spec


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def load():
    with ExitStack() as running:
        yield lambda typed: running.enter_context(closing(load_bot(typed)))


def answer(bot):
    return bot.runner.ask(Turn("uno-flip", {}, 0, 0, {}, ["draw"], True)).action


def test_a_file_saved_on_windows_loads_with_or_without_its_suffix(tmp_path, load):
    (tmp_path / "my-bot.py").write_bytes(b"\xef\xbb\xbfdef choose(turn):\r\n    return 'draw'\r\n")
    for typed in ("my-bot.py", "my-bot"):
        bot = load(typed)
        assert (bot.name, answer(bot)) == ("my-bot", "draw")


def test_two_loads_of_one_file_share_no_globals(tmp_path, load):
    (tmp_path / "a.py").write_text("calls = []\ndef choose(turn):\n    calls.append(turn)\n    return str(len(calls))")
    first, second = load("a.py"), load("a.py")
    assert [answer(first), answer(first), answer(second)] == ["1", "2", "1"]


def test_each_bot_gets_the_helper_that_lies_beside_it_however_late_it_imports_it(tmp_path, load):
    for version in ("old", "new"):
        (tmp_path / version).mkdir()
        (tmp_path / version / "weights.py").write_text(f"NAME = {version!r}")
        (tmp_path / version / "bot.py").write_text("def choose(turn):\n    import weights\n    return weights.NAME")
    bots = [load("old/bot.py"), load("new")]
    assert [answer(bot) for bot in bots] == ["old", "new"]


def test_a_house_bot_is_found_in_any_case():
    assert load_bot(" House: Eager").name == "house:eager"


@pytest.mark.parametrize(
    ("source", "named"),
    [
        ("x = 1", "has no function `choose"),
        ("async def choose(turn): ...", "not `async`"),
        ("def choose(turn)\n    pass", r'(?s)a\.py", line 1.*SyntaxError'),
        ("import no_such_thing", "No module named 'no_such_thing'"),
        ("raise SystemExit(3)", "could not be loaded"),
        ("import os\nos._exit(3)", "a.py could not be loaded: its process ended with status 3"),
    ],
)
def test_a_file_that_is_no_bot_says_why(tmp_path, source, named):
    (tmp_path / "a.py").write_text(source)
    with pytest.raises(LoadError, match=named):
        load_bot("a.py")


@pytest.mark.parametrize(
    ("saved", "named"),
    [
        ("x = 'é'".encode("utf-16"), "Save it as UTF-8"),
        ("x = 'é'".encode("cp1252"), "can't decode"),
        ("x = “a”".encode(), "invalid character"),
        ("x =\xa01".encode(), "non-printable character"),
    ],
)
def test_a_badly_saved_file_is_not_put_down_to_an_old_python(tmp_path, saved, named):
    (tmp_path / "a.py").write_bytes(saved)
    with pytest.raises(LoadError, match=named) as refusal:
        load_bot("a.py")
    assert "--sandbox" not in str(refusal.value)


@pytest.mark.parametrize(
    ("typed", "named"),
    [
        ("nope.py", "cardhall new"),
        ("eager", "Did you mean house:eager"),
        ("house:nope", "house:random, house:eager"),
        ("house:eager:depth=1", "takes no parameters"),
        (".", "has no bot.py"),
        ("a.py:depth", "Parameters are written as in"),
        ("a.py:x=1,y", "NAME=VALUE"),
        ("a.py:x=1,x=2", "x is given twice"),
        ("cmd:", "needs a program"),
        ("cmd:node 'bot", "can't be read"),
        ("cmd:no-such-program", "can't be started: no-such-program"),
    ],
)
def test_a_bot_that_is_not_there_gets_a_hint(typed, named):
    with pytest.raises(LoadError, match=named):
        load_bot(typed)


@pytest.mark.parametrize(
    ("typed", "name", "params"),
    [
        ("a.py:depth=3,greed=0.5", "a", {"depth": 3, "greed": 0.5}),
        ("a: x = .5, y=-1e3, on=True,", "a", {"x": 0.5, "y": -1000.0, "on": True}),
        (
            "a.py:url=http://h:1/?a=b,x=nan,y=1e999,z=",
            "a",
            {"url": "http://h:1/?a=b", "x": "nan", "y": "1e999", "z": ""},
        ),
        ("cmd:python3 a.py --fast:depth=3", "a", {"depth": 3}),
        ("cmd:./engine --depth=3", "engine", {}),
    ],
)
def test_parameters_are_read_as_people_type_them(tmp_path, typed, name, params):
    (tmp_path / "a.py").touch()
    spec = read_spec(typed)
    assert (spec.name, repr(spec.params)) == (name, repr(params))


def test_a_bare_name_is_a_player_on_a_server_unless_it_is_a_bots_folder(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/bot.py").touch()
    assert all(map(is_local, ["a.py", "a.wasm", "a:x=1", "cmd:a", "house:eager", "mine", "bots/a"]))
    assert not any(map(is_local, ["ada", "open"]))
