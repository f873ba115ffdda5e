"""The Dockerfile, built and run without Docker: `make test-image`. It needs root, buildah and debootstrap.

Its name keeps it out of the other test runs, since it takes minutes and downloads a Debian system.
"""

import os
import shutil
import ssl
import subprocess

import pytest

from tests.support.hosting import host_on_server
from tests.support.postgres import program
from tests.support.servers import ROOT, Server, wait_for

pytestmark = pytest.mark.timeout(3600)

CHROOT = ("--isolation", "chroot")


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout.strip()


@pytest.fixture
def buildah(tmp_path):
    """The start of its command line, with a store of its own."""
    store = tmp_path / "store"
    yield [program("buildah"), "--storage-driver", "vfs", "--root", store / "root", "--runroot", store / "run"]
    shutil.rmtree(store, ignore_errors=True)


def make_base(buildah):
    """Debian 12 with its own Python 3.11 stands in for the Python image, so that no registry of images is needed."""
    container = run(*buildah, "from", "scratch")
    root = run(*buildah, "mount", container)
    run(program("debootstrap"), "--variant=minbase", "--include=python3-venv,python-is-python3", "bookworm", root)
    # pip then trusts what this machine trusts, which matters behind a company's proxy.
    shutil.copy(os.environ.get("PIP_CERT") or ssl.get_default_verify_paths().cafile, f"{root}/etc/pip-ca.pem")
    run(*buildah, "config", "--env", "PIP_CERT=/etc/pip-ca.pem", "--env", "PATH=/usr/sbin:/usr/bin", container)
    run(*buildah, "commit", "--rm", container, "localhost/base")


def test_the_image_plays_a_hosted_match(buildah, tmp_path):
    make_base(buildah)
    run(*buildah, "build", *CHROOT, "--build-arg", "BASE=localhost/base", "--tag", "localhost/cardhall", ROOT)
    container = run(*buildah, "from", "localhost/cardhall")
    inside = [*buildah, "run", *CHROOT, "--env", "CARDHALL_LADDER_CPU=0", container, "--"]
    assert run(*inside, "id", "-u") == "10001"

    with Server(tmp_path, {}, program=[*inside, "cardhall"]) as server:
        ada = server.person()
        host_on_server(ada, "zed")
        match = ada.new_match("zed", "house:eager")
        wait_for(lambda: ada.match(match)["status"] == "finished", 600, "the match's end")
        played = ada.ok("GET", f"/matches/{match['id']}/export")
        assert (played["result"]["ending"], ada.all("/bots/zed/incidents")) == ("won", [])
        assert played["seats"][0]["hosted"]["fuel"] > 0
        assert "Traceback" not in server.output
