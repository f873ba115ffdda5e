"""A PostgreSQL cluster of a test's own, which it may kill."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import psycopg
import pytest

from .servers import Process, free_port, wait_for


def program(name):
    """Its path. Without it a test is skipped, or in CI fails."""
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    if found := str(debian[-1]) if debian else shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin"):
        return found
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This test needs {name}, which is not installed.")


def as_nobody():
    """The start of a command line, for a program that refuses to run as root."""
    return ["setpriv", "--reuid", "65534", "--regid", "65534", "--clear-groups"] if os.geteuid() == 0 else []


class Postgres(Process):
    def __init__(self, log_folder, user="postgres", options=()):
        initdb, postgres = program("initdb"), program("postgres")
        self.port = free_port()
        self.url = f"postgresql://{user}@127.0.0.1:{self.port}/postgres"
        # It refuses to run as root, and no one else can reach root's tmp_path.
        self.folder, as_owner = tempfile.mkdtemp(prefix="cardhall-postgres-", dir="/tmp"), as_nobody()
        if as_owner:
            os.chown(self.folder, 65534, 65534)
        made_with = ["--username", user, "--auth", "trust", "--encoding", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run([*as_owner, initdb, "-D", self.folder, *made_with], cwd="/", check=True, capture_output=True)
        # Without fsync it still loses nothing to SIGKILL, since the kernel has the writes.
        run_with = ["-h", "127.0.0.1", "-p", self.port, "-k", self.folder, "-c", "fsync=off", *options]
        super().__init__([*as_owner, postgres, "-D", self.folder, *run_with], None, log_folder / "postgres.log", "/")

    def start(self):
        super().start()
        wait_for(lambda: self.popen.poll() is not None or self._answers(), what="PostgreSQL")
        assert self.popen.poll() is None, self.output

    def _answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url, host=self.folder, connect_timeout=5):
            return True

    def kill(self):
        """Each backend has a process group of its own."""
        if self.popen.poll() is not None:
            return
        postmaster = psutil.Process(self.popen.pid)
        postmaster.suspend()
        wait_for(lambda: postmaster.status() == psutil.STATUS_STOPPED, what="the postmaster to stop")
        backends = postmaster.children()
        for backend in backends:
            with suppress(psutil.NoSuchProcess):
                backend.kill()
        wait_for(lambda: all(backend.status() == psutil.STATUS_ZOMBIE for backend in backends), what="its backends")
        super().kill()

    def __exit__(self, *_):
        # An orderly end gives its shared memory back.
        if self.popen.poll() is None:
            self.popen.send_signal(signal.SIGQUIT)
            with suppress(subprocess.TimeoutExpired):
                self.popen.wait(10)
        self.kill()
        shutil.rmtree(self.folder, ignore_errors=True)
