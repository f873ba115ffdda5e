import sys

import pytest

from cardhall.kit.errors import KitError
from cardhall.kit.loading import load_bot


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])


def test_a_file_saved_on_windows_loads_with_or_without_its_suffix(tmp_path):
    (tmp_path / "my-bot.py").write_bytes(b"\xef\xbb\xbfdef choose(turn):\r\n    return 'draw'\r\n")
    for typed in ("my-bot.py", "my-bot"):
        bot = load_bot(typed)
        assert (bot.name, bot.choose(None)) == ("my-bot", "draw")


def test_two_loads_of_one_file_share_no_globals(tmp_path):
    (tmp_path / "a.py").write_text("calls = []\ndef choose(turn):\n    calls.append(turn)\n    return len(calls)")
    first, second = load_bot("a.py"), load_bot("a.py")
    assert [first.choose(None), first.choose(None), second.choose(None)] == [1, 2, 1]


def test_each_bot_gets_the_helper_that_lies_beside_it(tmp_path):
    for version in ("old", "new"):
        (tmp_path / version).mkdir()
        (tmp_path / version / "weights.py").write_text(f"NAME = {version!r}")
        (tmp_path / version / "bot.py").write_text("import weights\ndef choose(turn):\n    return weights.NAME")
    bots = [load_bot("old/bot.py"), load_bot("new/bot.py")]
    assert [bot.choose(None) for bot in bots] == ["old", "new"]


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
    ],
)
def test_a_file_that_is_no_bot_says_why(tmp_path, source, named):
    (tmp_path / "a.py").write_text(source)
    with pytest.raises(KitError, match=named):
        load_bot("a.py")


@pytest.mark.parametrize(
    ("typed", "named"),
    [("nope.py", "cardhall new"), ("eager", "Did you mean house:eager"), ("house:nope", "house:random, house:eager")],
)
def test_a_bot_that_is_not_there_gets_a_hint(typed, named):
    with pytest.raises(KitError, match=named):
        load_bot(typed)
