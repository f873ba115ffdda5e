"""A client that openapi-typescript generates from the schema compiles strictly, and plays."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.postgres import program
from tests.support.servers import ROOT, unique

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]


def test_the_generated_client_compiles_and_plays_a_match(server, tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "typescript", tmp_path / "client")

    def run(*command):
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run(program("npm"), "install", "--silent", "--no-package-lock", "--no-audit", "--no-fund")
    run("node_modules/.bin/openapi-typescript", ROOT / "docs" / "openapi.json", "--output", "schema.d.ts")
    run("node_modules/.bin/tsc", "--strict", "--module", "nodenext", "--target", "es2022", "client.ts")
    assert run("node", "client.js", server.url, unique("typed")).split() == ["finished", "move_limit", "40", "7"]
