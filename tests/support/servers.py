"""Real Cardhall processes on loopback, for tests and benchmarks."""

import hashlib
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx
import psutil
import psycopg
from filelock import FileLock

from .clients import Api

ROOT = Path(__file__).resolve().parents[2]
CARDHALL = [sys.executable, "-m", "cardhall"]
# The ladder would play beside every test. A test that wants it sets its share.
_NO_LADDER = {"CARDHALL_LADDER_CPU": "0"}


def wait_for(condition, seconds=60, what=None):
    """The first true value of `condition`."""
    until = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < until, f"Waited {seconds} s for {what or condition}."
        time.sleep(0.05)
    return value


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def clean_environment(**settings):
    """This process's environment, less what would steer a child to the suite's own settings or database."""
    ours = ("CARDHALL_", "DJANGO_", "CELERY_", "DATABASE_URL", "REDIS_URL")
    return {name: value for name, value in os.environ.items() if not name.startswith(ours)} | _NO_LADDER | settings


class Process:
    """A command in a process group of its own, so that it can be ended whole. Its output goes to a file."""

    def __init__(self, command, env, log, cwd=ROOT):
        self.command, self.env, self.log, self.cwd = [str(word) for word in command], env, Path(log), cwd
        self.start()

    def start(self):
        self._log_start = self.log.stat().st_size if self.log.exists() else 0
        with self.log.open("ab") as log:
            self.popen = subprocess.Popen(
                self.command,
                env=self.env,
                cwd=self.cwd,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    @property
    def output(self):
        """Since the latest start."""
        return self.log.read_bytes()[self._log_start :].decode(errors="replace")

    def kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self.popen.pid, signal.SIGKILL)
        self.popen.wait()

    @contextmanager
    def frozen(self):
        """The process and its children hang, as under SIGSTOP, until the block ends."""
        with frozen(psutil.Process(self.popen.pid)):
            yield

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()


@contextmanager
def frozen(parent):
    parent.suspend()
    processes = [parent, *parent.children(recursive=True)]
    try:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.suspend()
        yield
    finally:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.resume()


@contextmanager
def fresh_database(admin_url):
    """A new PostgreSQL database beside the one at `admin_url`."""
    name = f"cardhall_{uuid.uuid4().hex[:12]}"
    with psycopg.connect(admin_url, autocommit=True) as db:
        db.execute(f"CREATE DATABASE {name}")
    try:
        yield str(httpx.URL(admin_url).copy_with(path=f"/{name}"))
    finally:
        with psycopg.connect(admin_url, autocommit=True) as db:
            db.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Redis(Process):
    """A Redis of its own, which keeps nothing on disk."""

    def __init__(self, folder):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        command = ["redis-server", "--bind", "127.0.0.1", "--port", self.port, "--save", "", "--dir", folder]
        super().__init__(command, None, Path(folder) / "redis.log")

    def start(self):
        super().start()
        wait_for(lambda: "Ready to accept" in self.output, what="Redis")


@contextmanager
def backing_services(folder):
    """Settings for a new, empty server on what the suite runs on: PostgreSQL and Redis, or else the embedded pair."""
    settings = {"CARDHALL_DATA": str(Path(folder) / "data")}
    with ExitStack() as stack:
        if os.environ.get("DATABASE_URL", "").startswith("postgres"):
            settings["DATABASE_URL"] = stack.enter_context(fresh_database(os.environ["DATABASE_URL"]))
        if os.environ.get("REDIS_URL"):
            settings["REDIS_URL"] = stack.enter_context(Redis(folder)).url
        yield settings


def manage(env, *arguments):
    """The output of a `cardhall manage` command, which must succeed."""
    done = subprocess.run([*CARDHALL, "manage", *arguments], env=env, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def migrated_once(suffix, make):
    """A file that `make(folder)` gives of a new database. Migrating takes eight seconds, so it is kept between runs."""
    inputs = [*sorted(ROOT.glob("*/migrations/*.py")), ROOT / "requirements.lock"]
    digest = hashlib.sha256(sys.prefix.encode() + b"".join(file.read_bytes() for file in inputs)).hexdigest()
    kept = ROOT / ".pytest_cache" / "migrated" / f"{digest}{suffix}"
    kept.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{kept}.lock"), tempfile.TemporaryDirectory(dir=kept.parent) as folder:
        if not kept.exists():
            make(Path(folder)).replace(kept)
    return kept


def copy_migrated_sqlite(data_folder):
    def make(folder):
        manage(clean_environment(CARDHALL_DATA=str(folder)), "migrate")
        return folder / "cardhall.sqlite3"

    Path(data_folder).mkdir(mode=0o700)
    shutil.copyfile(migrated_once(".sqlite3", make), Path(data_folder, "cardhall.sqlite3"))


def answers(url):
    with suppress(httpx.TransportError):
        return httpx.get(url, trust_env=False, verify=False).is_success
    return False


class Server(Process):
    """`cardhall serve`. After `kill`, `start` brings it back on the same port and data."""

    def __init__(self, folder, settings, league=False, program=CARDHALL, cwd=ROOT):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.api = Api(self.url)
        command = [*program, "serve", "--port", self.port, *([] if league else ["--no-league"])]
        super().__init__(command, clean_environment(**settings), Path(folder) / "serve.log", cwd)

    def start(self):
        super().start()
        try:
            # A first start runs every migration, which is slow while other tests share the cores.
            wait_for(lambda: self.popen.poll() is not None or "Cardhall is at" in self.output, 180, "the launcher")
            assert self.popen.poll() is None, self.output
            wait_for(lambda: answers(f"{self.url}/readyz"), 180, "/readyz")
        except BaseException:
            self.kill()
            raise

    def database_connections(self):
        """All that PostgreSQL has for it; on SQLite, those of the web process."""
        if url := self.env.get("DATABASE_URL"):
            with psycopg.connect(url) as db:
                ours = (
                    "SELECT count(*) - 1 FROM pg_stat_activity WHERE datname = current_database() AND client_port > 0"
                )
                return db.execute(ours).fetchone()[0]
        return sum(file.path.endswith(".sqlite3") for file in self.child("web").open_files())

    def children(self, name):
        """The launcher's processes of one role."""
        return [child for child in psutil.Process(self.popen.pid).children() if child.name() == f"cardhall {name}"[:15]]

    def child(self, name):
        (only,) = self.children(name)
        return only

    @property
    def admin_password(self):
        return password_in(self.log.read_text())

    def admin(self):
        return admin_client(self.api, self.log.read_text())

    def person(self, name="player"):
        """A new person, with a name that no other test has."""
        return self.api.sign_up(unique(name))

    def manage(self, *arguments):
        return manage(self.env, *arguments)


def password_in(bootstrap_output):
    return re.search(r"Admin password: (\S+)", bootstrap_output)[1]


def admin_client(api, bootstrap_output):
    key = api.ok("POST", "/keys", {"name": "admin", "password": password_in(bootstrap_output)})["key"]
    return Api(api.url, "admin", key)


def unique(name):
    return f"{name}-{uuid.uuid4().hex[:8]}"


@contextmanager
def serve(folder, league=False, first_start=False, **settings):
    """On SQLite the server finds its tables made, unless the test is about its first start."""
    with backing_services(folder) as services:
        if not first_start and "DATABASE_URL" not in services:
            copy_migrated_sqlite(services["CARDHALL_DATA"])
        with Server(folder, services | settings, league) as server:
            yield server
