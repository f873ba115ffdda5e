"""`cardhall serve`: everything on one machine, as child processes that start, restart and stop together."""

import argparse
import ctypes
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from dataclasses import dataclass, field
from ipaddress import ip_address

from .web import listen
from .worker import ROLES

_PYTHON = [sys.executable, "-P", "-m"]
_STOP_SECONDS = 5
_SETTLED_SECONDS = 10
_PR_SET_PDEATHSIG = 1

stopping = threading.Event()


def _die_with_launcher() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)


@dataclass
class Child:
    name: str
    command: list[str]
    fds: tuple[int, ...] = ()
    early_deaths: int = 0
    started: float = field(init=False)
    process: subprocess.Popen[bytes] = field(init=False)

    def start(self) -> None:
        self.started = time.monotonic()
        self.process = subprocess.Popen(
            _PYTHON + self.command, stdin=subprocess.DEVNULL, pass_fds=self.fds, preexec_fn=_die_with_launcher
        )

    def revive(self) -> None:
        if (status := self.process.poll()) is None:
            return
        self.early_deaths = self.early_deaths + 1 if time.monotonic() - self.started < _SETTLED_SECONDS else 0
        if self.early_deaths >= 3:
            raise SystemExit(f"The {self.name} process keeps stopping (status {status}). The reason is above.")
        print(f"The {self.name} process stopped (status {status}). Starting it again.", file=sys.stderr, flush=True)
        self.start()


def _stop(children: list[Child]) -> None:
    for child in children:
        child.process.terminate()
    until = time.monotonic() + _STOP_SECONDS
    for child in children:
        try:
            child.process.wait(max(0.1, until - time.monotonic()))
        except subprocess.TimeoutExpired:
            child.process.kill()
            child.process.wait()


def _prepare(league: bool) -> None:
    step = Child("set-up", ["config.manage", "bootstrap", "--migrate", *([] if league else ["--no-league"])])
    step.start()
    while step.process.poll() is None and not stopping.wait(0.05):
        pass
    _stop([step])
    if step.process.returncode and not stopping.is_set():
        raise SystemExit(step.process.returncode)


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if not ip_address(host).is_loopback:
        # Asked to serve a network, we can't know the names that this machine goes by there.
        os.environ.setdefault("CARDHALL_HOSTS", "*")
    host = "127.0.0.1" if ip_address(host).is_unspecified else host
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="cardhall serve", description=__doc__)
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--no-league", dest="league", action="store_false")
    given = parser.parse_args()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())

    # The launcher holds the socket, so a request that comes before the web process is up just waits for it.
    listener = listen(given.host, given.port)
    address = _address(listener)
    _prepare(given.league)
    if stopping.is_set():
        return
    children = [Child("web", ["config.web", "--fd", str(listener.fileno())], (listener.fileno(),))]
    children += [Child(role, ["config.worker", role]) for role in ROLES]
    for child in children:
        child.start()
    print(f"Cardhall is at {address}  (API docs: /api/docs, admin: /admin/). Ctrl-C stops it.", flush=True)
    try:
        while not stopping.wait(0.25):
            for child in children:
                child.revive()
    finally:
        _stop(children)


if __name__ == "__main__":
    main()
