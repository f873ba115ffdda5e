"""Installed away from the checkout, Cardhall does its main job and writes only to its data folder."""

import re
import shutil
import subprocess
import sys

import httpx
import pytest

from tests.support.postgres import program
from tests.support.servers import ROOT, Server, clean_environment, wait_for

pytestmark = [pytest.mark.deployment, pytest.mark.timeout(900)]

PAGES = ["/", "/api/docs", "/admin/login/", "/manual/teaching", "/manual/security"]


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, env=clean_environment(), capture_output=True, text=True)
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


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_cardhall_serves_and_writes_only_to_its_data_folder(package, tmp_path):
    source, outside = tmp_path / "source", tmp_path / "outside"
    venv, home = outside / "venv", outside / "home"
    home.mkdir(parents=True)
    run(sys.executable, "-m", "venv", venv, cwd=home)
    run(venv / "bin/pip", "install", "--constraint", ROOT / "requirements.lock", package(source), cwd=home)
    shutil.rmtree(source)
    before = files(outside)

    places = {"HOME": str(home), "TMPDIR": str(home), "XDG_DATA_HOME": str(tmp_path / "share"), "PYTHONPATH": ""}
    with Server(tmp_path, places, league=True, program=[venv / "bin/cardhall"], cwd=home) as server:
        ada = server.person()
        match = ada.play_out(ada.new_match("me", "house:eager", options={"max_moves": 40}))
        assert match["status"] == "finished"
        wait_for(lambda: server.api.all("/ratings", game="uno-flip"), 180, "the league's first ratings")
        with httpx.Client(base_url=server.url, trust_env=False, timeout=60) as browser:
            for page in [*PAGES, f"/matches/{match['id']}"]:
                assets = set(re.findall(r'"(/static/[^"]+)"', browser.get(page).raise_for_status().text))
                assert assets, page
                for asset in assets:
                    browser.get(asset).raise_for_status()
        server.popen.terminate()
        assert server.popen.wait(60) == 0
        assert "traceback" not in server.output.lower()

    assert files(outside) == before
    for secret in ("secret-key", "cardhall.sqlite3"):
        assert (tmp_path / "share/cardhall" / secret).stat().st_mode & 0o777 == 0o600
