"""What the server benchmarks share: servers as we ship them, a light client, and the report's lines."""

import asyncio
import subprocess
import tempfile
import time
import venv
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from operator import truediv
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import orjson
import psutil

from tests.support.clients import Api
from tests.support.postgres import Postgres
from tests.support.servers import (
    CARDHALL,
    ROOT,
    Process,
    Redis,
    Server,
    answers,
    free_port,
    fresh_database,
    unique,
    wait_for,
)

Json = dict[str, Any]

SQLITE, POSTGRESQL = "SQLite", "PostgreSQL"
RELEASE, RELEASE_COMMIT = "1.1.0", "7a02c3f"
INSTALLED = ROOT / ".venv" / "bench"
# So that no match ends while it is being measured.
ENDLESS = {"options": {"target_score": 10**6, "max_moves": 20_000}}


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="cardhall-bench-") as folder:
        yield Path(folder)


def environment(name: str, *installs: Sequence[str]) -> Path:
    """A virtual environment that is kept between runs. Each of `installs` is the arguments of a `pip install`."""
    folder = INSTALLED / name
    if not (folder / "ready").exists():
        venv.create(folder, with_pip=True)
        for arguments in installs:
            pip = [folder / "bin" / "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
            subprocess.run([*pip, *arguments], cwd=folder, check=True)
        (folder / "ready").touch()
    return folder


def release() -> Path:
    """The release that the figures compare with, from this repository's history, with its own dependencies."""
    folder = INSTALLED / RELEASE
    if not (folder / "ready").exists():
        folder.mkdir(parents=True, exist_ok=True)
        archive = subprocess.check_output(["git", "archive", RELEASE_COMMIT], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
    return environment(RELEASE, ["--no-deps", "--requirement", "requirements.lock"])


@contextmanager
def postgres() -> Iterator[Postgres]:
    """With PostgreSQL's own defaults, so every commit is flushed to disk."""
    with scratch() as folder, Postgres(folder, options=["-c", "fsync=on"]) as cluster:
        yield cluster


@contextmanager
def cardhall(cluster: Postgres | None, checkout: Path | None = None) -> Iterator[Server]:
    """`cardhall serve` with only its rate limits lifted: on PostgreSQL and Redis, or else on SQLite."""
    with ExitStack() as stack:
        folder = stack.enter_context(scratch())
        settings = {"CARDHALL_DATA": str(folder / "data"), "CARDHALL_RATE_LIMITS": "off"}
        if cluster:
            settings["DATABASE_URL"] = stack.enter_context(fresh_database(cluster.url))
            settings["REDIS_URL"] = stack.enter_context(Redis(folder)).url
        if checkout:
            settings["PYTHONPATH"] = str(checkout)
        program = [checkout / "bin" / "python", *CARDHALL[1:]] if checkout else CARDHALL
        yield stack.enter_context(Server(folder, settings, program=program, cwd=checkout or ROOT))


@contextmanager
def web_process(server: Server, *python_arguments: str) -> Iterator[int]:
    """The port of one more web process."""
    port = free_port()
    with Process([server.command[0], *python_arguments, "--port", port], server.env, server.log, server.cwd):
        wait_for(lambda: answers(f"http://127.0.0.1:{port}/healthz"))
        yield port


def both_set_ups() -> Iterator[tuple[str, Server]]:
    with cardhall(None) as server:
        yield SQLITE, server
    with postgres() as cluster, cardhall(cluster) as server:
        yield POSTGRESQL, server


def new_bots(server: Server, count: int) -> tuple[Api, list[Api]]:
    owner = server.person()
    return owner, [owner.new_bot(unique("bot")) for _ in range(count)]


def memory_mb(process: psutil.Process) -> float:
    """The PSS of a process and all that it started."""
    return sum(each.memory_full_info().pss for each in [process, *process.children(recursive=True)]) / 1e6


class Work(NamedTuple):
    moves: float
    seconds: float
    cpu_seconds: float | None = None
    """Of the server, its database and its Redis. The load is left out."""

    @property
    def rate(self) -> float:
        return self.moves / self.seconds

    @property
    def cpu_ms(self) -> float:
        """For a move. 0 for a peer, whose CPU time is not measured."""
        return 1000 * (self.cpu_seconds or 0) / self.moves


class Stopwatch:
    """Wall time, and the CPU time of every process that this one has started."""

    def __init__(self) -> None:
        self._cpu, self._began = _children_cpu(), time.perf_counter()

    def stop(self, moves: float) -> Work:
        return Work(moves, time.perf_counter() - self._began, _children_cpu() - self._cpu)


def _children_cpu() -> float:
    total = sum(psutil.Process().cpu_times()[2:4])  # those that have ended
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += sum(child.cpu_times()[:4])
    return total


class Refused(Exception):
    pass


class Line:
    """One HTTP connection. The load shares the server's cores, and httpx would cost more than the server does."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, key: str | None) -> None:
        self._reader, self._writer = reader, writer
        self._headers = "Host: localhost\r\n" + (f"Authorization: Bearer {key}\r\n" if key else "")

    @classmethod
    async def open(cls, port: int, client: Api) -> "Line":
        return cls(*await asyncio.open_connection("127.0.0.1", port), client.key)

    def send(self, method: str, path: str, body: Json | None = None) -> None:
        data = b"" if body is None else orjson.dumps(body)
        head = f"{method} /api/v1{path} HTTP/1.1\r\n{self._headers}Content-Length: {len(data)}\r\n\r\n"
        self._writer.write(head.encode() + data)

    async def receive(self) -> Json:
        head = (await self._reader.readuntil(b"\r\n\r\n")).lower()
        body = await self._reader.readexactly(int(head.partition(b"content-length:")[2].partition(b"\r")[0]))
        if head[9:10] != b"2":
            raise Refused(f"The server refused a request: {body.decode()}")
        return orjson.loads(body)

    async def call(self, method: str, path: str, body: Json | None = None) -> Json:
        self.send(method, path, body)
        return await self.receive()

    def close(self) -> None:
        self._writer.close()


def next_move(match: Json) -> Json:
    """The last legal action, which is a card if any is playable."""
    return {"turn": match["you"]["turn"], "action": match["you"]["legal"][-1]}


def percentile(values: list[float], percent: float) -> float:
    return sorted(values)[min(len(values) - 1, int(len(values) * percent / 100))]


class Ratio:
    """Taken within each round, since a shared machine changes speed from minute to minute."""

    def __init__(self, figures: Sequence[float], baseline: Sequence[float]) -> None:
        self.rounds = list(map(truediv, figures, baseline))
        self.median = median(self.rounds)

    def __str__(self) -> str:
        return f"{self.median:.2f}x ({min(self.rounds):.2f}-{max(self.rounds):.2f})"


def report(what: str, figure: str, met: bool | None = None) -> None:
    print(f"  {what:58}{figure:>44}  {'' if met is None else 'met' if met else 'MISSED'}".rstrip(), flush=True)
