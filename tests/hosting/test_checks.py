"""Every upload gets a verdict, and a fault of ours is not one."""

import signal
import subprocess

import pytest

from cardhall.rules import GAMES
from cardhall.sandbox import Check, SandboxUnavailable
from hosting.services import checks
from tests.support.hosting import upload
from tests.support.sandbox import component, house_code

VERSION = "/bots/zed/versions/1"


@pytest.fixture(autouse=True)
def zed(ada):
    return ada.new_bot("zed")


@pytest.fixture
def sweep(tasks, time):
    def after(seconds):
        time.passes(seconds)
        checks.queue_lost()
        tasks.run()

    return after


def test_a_check_whose_compiler_is_killed_is_tried_again(ada, tasks, sweep, monkeypatch, tmp_path):
    def killed(command, **_):
        return subprocess.CompletedProcess(command, -signal.SIGKILL, b"", b"")

    monkeypatch.setenv("CARDHALL_CACHE", str(tmp_path))
    upload(ada, "zed", component())
    with monkeypatch.context() as patch:
        patch.setattr(subprocess, "run", killed)
        tasks.run()
    assert ada.ok("GET", VERSION)["status"] == "checking"
    monkeypatch.setattr(checks, "load_program", lambda *_: None)
    monkeypatch.setattr(checks, "check", lambda _: Check(["flip"], ""))
    sweep(11)
    assert ada.ok("GET", VERSION)["in_use"]


@pytest.mark.parametrize("fault", [SandboxUnavailable("no disk"), ZeroDivisionError()])
def test_a_check_that_keeps_failing_is_tried_for_hours_and_then_says_so(ada, tasks, sweep, monkeypatch, fault):
    def fail(_):
        raise fault

    monkeypatch.setattr(checks, "_check", fail)
    upload(ada, "zed")
    for _ in range(12):
        sweep(600)
    assert ada.ok("GET", VERSION)["status"] == "checking"
    for _ in range(5):
        sweep(3700)
    version = ada.ok("GET", VERSION)
    assert (version["status"], version["problem"].startswith("The server failed")) == ("rejected", True)
    ada.ok("DELETE", f"{VERSION}/code")


def test_a_check_that_kills_its_worker_is_not_tried_for_ever(ada, tasks, monkeypatch):
    def die(_):
        raise SystemExit

    monkeypatch.setattr(checks, "_check", die)
    upload(ada, "zed")
    (version_id,) = checks.Version.objects.values_list("pk", flat=True)
    for _ in range(4):
        with pytest.raises(SystemExit):
            checks.run(version_id)
    checks.run(version_id)
    assert ada.ok("GET", VERSION)["status"] == "rejected"


@pytest.mark.slow
def test_an_error_that_quotes_a_nul_is_a_rejection(ada, tasks):
    upload(ada, "zed", component(imports=r'(core module (func (export "a\00")) (func (export "a\00")))'))
    tasks.run()
    version = ada.ok("GET", VERSION)
    assert (version["status"], r"a\x00" in version["problem"]) == ("rejected", True)


@pytest.mark.slow
@pytest.mark.timeout(900)  # it may have the runner to build
def test_a_version_that_wraps_a_house_bot_says_so_and_still_plays(ada, tasks, visit):
    upload(ada, "zed", house_code("tactician"))
    upload(ada, "zed", "def choose(turn):\n    return turn.legal[-1]\n")
    tasks.run()
    copied, own = ada.ok("GET", VERSION), ada.ok("GET", "/bots/zed/versions/2")
    assert (copied["status"], own["status"], own["plays_like"]) == ("ready", "ready", {})
    assert copied["plays_like"] == {game: {"bot": "house:tactician", "share": 1} for game in GAMES}
    assert "It plays like house:tactician in uno-flip (100% of answers alike), " in visit(ada).get("/bots/zed").text
