"""Installed away from the checkout, Cardhall does its main job and writes only to its data folder and its cache."""

import re
import shutil
import subprocess
import sys

import httpx
import pytest

from cardhall.review import review
from tests.support.hosting import host_on_server
from tests.support.postgres import program
from tests.support.servers import ROOT, Server, clean_environment, wait_for

pytestmark = [pytest.mark.deployment, pytest.mark.timeout(900)]

PAGES = ["/", "/api/docs", "/admin/login/", "/manual/teaching", "/manual/security"]


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, env=clean_environment(PYTHONPATH=""), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy_sources(folder, names):
    for name in names:
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)


def source_names():
    listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    return run(program("git"), *listing, cwd=ROOT).split("\0")


def wheel(folder):
    """Built from no more than .dockerignore lets into the image."""
    let_in = re.findall(r"^!(.+)$", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    copy_sources(folder, [name for name in source_names() if name.split("/")[0] in let_in])
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", "dist", ".", cwd=folder)
    return next(folder.glob("dist/*.whl"))


def git_url(folder):
    """Of a new repository, so that it holds changes that are not committed here yet."""
    copy_sources(folder, source_names())
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "--message", "All"]):
        run(*git, *step, cwd=folder)
    return f"git+{folder.as_uri()}"


def files(folder):
    return {path: path.lstat().st_mtime_ns for path in [folder, *folder.rglob("*")]}


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    """Empty at first, so one install builds the sandbox's runner. The other must too, if its sources differ."""
    return tmp_path_factory.mktemp("cache")


def play_and_review_a_hosted_match(ada):
    host_on_server(ada, "zed")
    match = ada.new_match("zed", "house:eager", options={"target_score": 1}, seed="01" * 32)
    wait_for(lambda: ada.match(match)["status"] == "finished", 180, "the hosted match")
    export = ada.ok("GET", f"/matches/{match['id']}/export")
    assert (export["result"]["ending"], ada.all("/bots/zed/incidents")) == ("won", [])
    assert export["seats"][0]["hosted"]["fuel"] > 0

    path = f"/matches/{match['id']}/review"
    wait_for(lambda: ada.get(path).status_code != 202, 180, "the review")
    assert ada.ok("GET", path) == review(export)


def read_the_whole_manual(browser):
    contents = browser.get("/manual").raise_for_status().text
    pages = {
        path: browser.get(path).raise_for_status().text for path in re.findall(r'href="(/manual/[^"#]+)', contents)
    }
    assert len({"/manual", *pages}) == len([*ROOT.glob("docs/**/*.md"), "changelog", "contributing", "security"])
    pictures = set(re.findall(r'<img[^>]* src="(/manual[^"]+)"', "".join(pages.values())))
    assert {browser.get(picture).headers["Content-Type"] for picture in pictures} == {"image/png"}


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_cardhall_hosts_reviews_serves_its_manual_and_writes_only_to_its_folders(package, cache, tmp_path):
    source, outside = tmp_path / "source", tmp_path / "outside"
    venv, home = outside / "venv", outside / "home"
    home.mkdir(parents=True)
    run(sys.executable, "-m", "venv", venv, cwd=home)
    run(venv / "bin/pip", "install", "--constraint", ROOT / "requirements.lock", package(source), cwd=home)
    shutil.rmtree(source)
    before = files(outside)

    places = {"HOME": str(home), "TMPDIR": str(home), "XDG_DATA_HOME": str(tmp_path / "share"), "PYTHONPATH": ""}
    places["XDG_CACHE_HOME"] = str(cache)
    with Server(tmp_path, places, league=True, program=[venv / "bin/cardhall"], cwd=home) as server:
        ada = server.person()
        match = ada.play_out(ada.new_match("me", "house:eager", options={"max_moves": 40}))
        assert match["status"] == "finished"
        play_and_review_a_hosted_match(ada)
        wait_for(lambda: server.api.all("/ratings", game="uno-flip"), 180, "the league's first ratings")
        with httpx.Client(base_url=server.url, trust_env=False, timeout=60) as browser:
            for page in [*PAGES, f"/matches/{match['id']}"]:
                assets = set(re.findall(r'"(/static/[^"]+)"', browser.get(page).raise_for_status().text))
                assert assets, page
                for asset in assets:
                    browser.get(asset).raise_for_status()
            read_the_whole_manual(browser)
        server.popen.terminate()
        assert server.popen.wait(60) == 0
        assert "traceback" not in server.output.lower()

    assert files(outside) == before
    assert list(cache.glob("cardhall/runner-*.wasm"))
    for secret in ("secret-key", "cardhall.sqlite3"):
        assert (tmp_path / "share/cardhall" / secret).stat().st_mode & 0o777 == 0o600
