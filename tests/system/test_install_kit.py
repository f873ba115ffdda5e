"""The kit, installed by itself in a clean environment."""

import json
import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest

from tests.support.guide import SERVER_SETTINGS, follow_guide
from tests.support.servers import ROOT, clean_environment, serve
from tests.system.test_install import copy_sources, git_url, run, source_names

pytestmark = [pytest.mark.deployment, pytest.mark.timeout(1800)]


def library_files(names):
    return {name for name in names if name.startswith("cardhall/")}


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    """With the kit in it, from a git URL."""
    folder = tmp_path_factory.mktemp("kit")
    run(sys.executable, "-m", "venv", "venv", cwd=folder)
    url = f"{git_url(folder / 'source')}#subdirectory=kit"
    run("venv/bin/pip", "install", "--constraint", ROOT / "requirements.lock", url, cwd=folder)
    shutil.rmtree(folder / "source")
    return folder / "venv"


def test_the_kit_plays_a_gauntlet_and_reviews_it_with_no_server_in_it(venv, tmp_path):
    installed = {path.name for path in venv.glob("lib/*/site-packages/*")}
    assert "cardhall" in installed
    assert not installed & {"django", "celery", "psycopg", "config", "common", "games", "players", "tournaments"}
    cardhall = venv / "bin/cardhall"
    for command in ("serve", "manage"):
        refused = subprocess.run([cardhall, command], env=clean_environment(PYTHONPATH=""), capture_output=True)
        assert (refused.returncode, b"pip install ." in refused.stderr) == (1, True)

    run(cardhall, "new", "mybot", cwd=tmp_path)
    terms = ["--game", "uno", "--option", "target_score=1", "--matches", "2", "--seed", "5e" * 32, "--save", "matches"]
    (mark,) = json.loads(run(cardhall, "gauntlet", "mybot.py", *terms, "--json", cwd=tmp_path))["bots"]
    assert mark["played"] == len(list((tmp_path / "matches").iterdir())) == 10
    (reviewed,) = json.loads(run(cardhall, "review", "matches", "--bot", "mybot", "--json", cwd=tmp_path))["bots"]
    assert reviewed["loss"] > 0
    assert reviewed["kinds"]


def test_the_kit_follows_the_bot_guide(venv, tmp_path):
    (author := tmp_path / "author").mkdir()
    with serve(tmp_path, **SERVER_SETTINGS) as server:
        follow_guide(server, author, venv / "bin")


def test_a_wheel_holds_the_library_alone_whether_built_from_the_folder_or_from_the_sdist(tmp_path):
    source = tmp_path / "source"
    copy_sources(source, source_names())
    run(sys.executable, "-m", "compileall", "-q", "cardhall/local", cwd=source)
    run(sys.executable, "-m", "venv", "builder", cwd=tmp_path)
    run("builder/bin/pip", "install", "build", cwd=tmp_path)
    run("builder/bin/python", "-m", "build", "--outdir", "from-sdist", source / "kit", cwd=tmp_path)
    run("builder/bin/pip", "wheel", "--no-deps", "--wheel-dir", "from-folder", source / "kit", cwd=tmp_path)

    expected = {name for name in library_files(source_names()) if (ROOT / name).exists()}
    with tarfile.open(next(tmp_path.glob("from-sdist/*.tar.gz"))) as sdist:
        assert library_files(name.partition("/")[2] for name in sdist.getnames()) == expected
    for folder in ("from-sdist", "from-folder"):
        with zipfile.ZipFile(next(tmp_path.glob(f"{folder}/*.whl"))) as wheel:
            assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected
            assert any(name.endswith("licenses/LICENSE") for name in wheel.namelist())


def test_the_kit_uses_no_name_that_windows_lacks(tmp_path):
    """mypy knows which of the standard library's names each platform has."""
    (tmp_path / "mypy.ini").write_text("[mypy]\nplatform = win32\nignore_missing_imports = True\n")
    (tmp_path / "posix_only.py").write_text("import os\nos.fork()\n")
    command = [sys.executable, "-m", "mypy", "--config-file", tmp_path / "mypy.ini", "--cache-dir", tmp_path / "cache"]
    sources = ["--exclude", "/guest/", "cardhall", tmp_path / "posix_only.py"]  # the guest runs on the sandbox's Python
    found = subprocess.run([*command, *sources], cwd=ROOT, capture_output=True, text=True).stdout.splitlines()
    (lacking,) = [line for line in found if line.endswith("[attr-defined]")]
    assert "posix_only.py" in lacking
