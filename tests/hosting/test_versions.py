"""Uploading, the check, and going back. Components need no runner, so these tests never build one."""

import hashlib
import io
import zipfile

import pytest

from cardhall.sandbox import Check
from cardhall.sandbox import limits as sizes
from hosting import limits
from hosting.models import Code, Version
from hosting.services import checks
from hosting.uploads import JSON_BYTES
from tests.support.clients import problem
from tests.support.hosting import upload
from tests.support.sandbox import component, zipped

VERSIONS = "/bots/zed/versions"


@pytest.fixture(autouse=True)
def zed(ada, monkeypatch):
    """The check passes unless the code says `fail`. tests/hosting/test_play.py runs the real one."""

    def check(version):
        failed = b"fail" in bytes(Code.objects.get(version=version).data)
        return Check([], "Traceback: fail") if failed else Check(["flip"], "")

    monkeypatch.setattr(checks, "_check", check)
    return ada.new_bot("zed")


def playing(ada):
    bot = ada.ok("GET", "/bots/zed")
    return bot["hosted"], bot["online"], bot["version"]


def test_a_version_takes_over_only_when_it_is_ready(ada, tasks):
    first = upload(ada, "zed", "one", label=" first  go ")
    assert (first["number"], first["label"], first["status"], first["problem"]) == (1, "first go", "checking", None)
    assert playing(ada) == (False, False, "")
    tasks.run(times=2)
    assert playing(ada) == (True, True, "#1 first go")

    upload(ada, "zed", "fail")
    tasks.run()
    assert [(v["status"], v["games"], v["problem"], v["in_use"]) for v in ada.all(VERSIONS)] == [
        ("ready", ["flip"], None, True),
        ("rejected", [], "Traceback: fail", False),
    ]
    problem(ada.post(f"{VERSIONS}/2/activate"), 409, "conflict")


def test_a_slow_check_does_not_take_over_from_a_newer_version(ada, tasks):
    upload(ada, "zed", "one")
    upload(ada, "zed", "two")
    tasks.sent.reverse()
    tasks.run()
    assert playing(ada)[2] == "#2"


def test_going_back_and_turning_hosting_off_and_on(ada, tasks):
    problem(ada.patch("/bots/zed", json={"hosted": True}), 409, "conflict")
    for code in ("one", "two"):
        upload(ada, "zed", code)
        tasks.run()
    assert ada.ok("POST", f"{VERSIONS}/1/activate")["in_use"]
    problem(ada.patch("/bots/zed", json={"version": "mine"}), 409, "conflict")
    assert not ada.ok("PATCH", "/bots/zed", {"hosted": False, "version": "mine"})["hosted"]
    assert playing(ada) == (False, False, "mine")
    assert ada.ok("PATCH", "/bots/zed", {"hosted": True})["version"] == "#1"


def test_the_code_comes_back_as_it_came(ada):
    for name, data in [
        ("My Bot.py", b"\xef\xbb\xbfpass\r\n"),
        ("v2.zip", zipped({"v2/bot.py": "x"})),
        ("a.wasm", component()),
    ]:
        made = ada.post(VERSIONS, files={"file": (name, data)}).json()
        code = ada.get(f"{VERSIONS}/{made['number']}/code")
        assert (code.content, made["sha256"]) == (data, hashlib.sha256(data).hexdigest())
        assert code.headers["content-disposition"] == f'attachment; filename="{name}"'


def test_several_files_come_back_as_a_zip_and_may_pass_the_usual_size_of_a_body(ada):
    files = {"bot.py": " x \n", "data/big.txt": "y" * 1_000_000, "pack/__init__.py": ""}
    ada.ok("POST", VERSIONS, {"files": files})
    archive = zipfile.ZipFile(io.BytesIO(ada.get(f"{VERSIONS}/1/code").content))
    assert {name: archive.read(name).decode() for name in archive.namelist()} == files


@pytest.mark.parametrize(
    ("sent", "status", "said"),
    [
        ({"json": {}}, 400, "files"),
        ({"json": {"files": {"bot.py": 3}}}, 400, "bot.py"),
        ({"json": {"files": {"bot.py": None}}}, 400, "bot.py"),
        ({"json": {"files": ["bot.py"]}}, 400, "files"),
        ({"json": {"files": {"main.py": "x"}}}, 400, "no bot.py"),
        ({"json": {"files": {"bot.py": "x", "../y": ""}}}, 400, "leads out"),
        ({"json": {"files": {"bot.py": "x"}, "label": "x" * 33}}, 400, "label"),
        ({"json": {"files": {"bot.py": "x" * JSON_BYTES}}}, 413, "at most"),
        ({"files": {"file": ("bot.zip", b"PK")}}, 400, "broken"),
        ({"files": {"file": ("bot.zip", zipped({"bot.py": bytes(sizes.UPLOAD_BYTES + 1)}))}}, 413, "unpacked"),
        ({"files": {"file": ("bot.go", b"package main")}}, 400, "GOOS=wasip1"),
        ({"files": {"file": ("bot.wasm", b"text")}}, 400, "not WebAssembly"),
        ({"files": {"code": ("bot.py", b"x")}}, 400, "file"),
        ({"content": b"--", "headers": {"content-type": "multipart/form-data"}}, 400, "boundary"),
    ],
)
def test_a_bad_upload_is_refused_at_once_and_the_version_in_use_plays_on(ada, tasks, sent, status, said):
    upload(ada, "zed", "one")
    tasks.run()
    refusal = problem(ada.post(VERSIONS, **sent), status, "invalid" if status == 400 else "too_large")
    assert said in refusal["detail"]
    assert (len(ada.all(VERSIONS)), playing(ada)) == (1, (True, True, "#1"))


@pytest.mark.parametrize("number", [0, 2, 10**30])
def test_a_version_that_is_not_there_is_not_found(ada, number):
    upload(ada, "zed", "one")
    problem(ada.get(f"{VERSIONS}/{number}"), 404, "not_found")


def test_an_upload_that_is_sent_again_with_its_key_makes_one_version(ada):
    sent = {"files": {"file": ("bot.py", b"x")}, "headers": {"Idempotency-Key": "k"}}
    assert [ada.post(VERSIONS, **sent).json()["number"] for _ in range(2)] == [1, 1]


def test_a_check_that_was_lost_with_its_worker_is_queued_again(ada, tasks, time):
    upload(ada, "zed", "one")
    tasks.sent.clear()
    time.passes(checks.LOST_AFTER.total_seconds() + 1)
    tasks.tick()
    assert playing(ada)[0]


def test_deleting_old_code_makes_room(ada, tasks, monkeypatch):
    monkeypatch.setattr(limits, "STORED_BYTES_PER_PERSON", 6)
    for code in ("one", "two"):
        upload(ada, "zed", code)
        tasks.run()
    assert "Delete the code" in problem(ada.post(VERSIONS, json={"files": {"bot.py": "3"}}), 413, "too_large")["detail"]
    problem(ada.delete(f"{VERSIONS}/2/code"), 409, "conflict")
    ada.ok("DELETE", f"{VERSIONS}/1/code")
    problem(ada.get(f"{VERSIONS}/1/code"), 404, "not_found")
    problem(ada.post(f"{VERSIONS}/1/activate"), 409, "conflict")
    assert upload(ada, "zed", "3")["number"] == 3


@pytest.mark.parametrize(("limit", "status"), [("VERSIONS_PER_BOT", 413), ("CHECKING_PER_PERSON", 429)])
def test_counts_have_limits(ada, monkeypatch, limit, status):
    monkeypatch.setattr(limits, limit, 2)
    assert [ada.post(VERSIONS, json={"files": {"bot.py": "x"}}).status_code for _ in range(3)] == [201, 201, status]


def test_deleting_an_account_deletes_its_code_and_no_one_elses(ada, bob, tasks):
    bob.new_bot("yan")
    upload(bob, "yan", "bob's")
    upload(ada, "zed", "fail")
    tasks.run()
    upload(ada, "zed", "unchecked")
    ada.ok("DELETE", "/bots/zed")
    assert ada.get(f"{VERSIONS}/1/code").content == b"fail"
    ada.ok("DELETE", "/me")
    tasks.run()
    assert [bytes(code.data) for code in Code.objects.all()] == [b"bob's"]
    assert not Version.objects.exclude(problem="").exists()


def test_with_hosting_off_nothing_is_taken_and_a_hosted_bot_dials_out(ada, zed, tasks, settings):
    upload(ada, "zed", "one")
    tasks.run()
    settings.HOSTING = False
    problem(ada.post(VERSIONS, json={"files": {"bot.py": "x"}}), 403, "forbidden")
    assert playing(ada)[:2] == (False, False)
    assert zed.play_out(zed.new_match("me", "house:eager", options={"max_moves": 10}))["status"] == "finished"
