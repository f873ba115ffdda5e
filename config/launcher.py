"""`cardhall serve`: everything on one machine, as child processes that start, restart and stop together."""

import argparse
import gc
import multiprocessing
import os
import signal
import socket
import time
from functools import partial
from importlib import import_module
from ipaddress import ip_address
from pathlib import Path

from django.core.management import execute_from_command_line

from runtime import supervisor
from runtime.data_folder import empty_scratch, locked
from runtime.environment import DATA, URL
from runtime.roles import HOSTED_THREADS, PROCESSES, SPARE_THREADS

from . import web, worker
from .celery import app

# Celery loads these only as a worker starts.
_CELERY_MODULES = ("app.amqp", "apps.worker", "bin.celery", "concurrency.prefork", "worker.consumer")

_stop_signals: list[int] = []
"""Those received. A threading.Event would deadlock if a signal came while its lock was held."""


def _note_stop_signals() -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, lambda received, _: _stop_signals.append(received))


def _address(listener: socket.socket) -> str:
    if URL:
        return URL
    host, port = listener.getsockname()[:2]
    if not ip_address(host).is_loopback:
        # We can't know this machine's host names on the network, so any is allowed.
        os.environ.setdefault("CARDHALL_HOSTS", "*")
    elif host not in ("127.0.0.1", "::1"):
        os.environ.setdefault("CARDHALL_HOSTS", host)
    host = "127.0.0.1" if ip_address(host).is_unspecified else host
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def preload() -> None:
    """Load the apps and their tasks once, so that the children share that memory. It starts no thread or connection."""
    app.loader.import_default_modules()
    for name in _CELERY_MODULES:
        import_module(f"celery.{name}")
    gc.freeze()  # or each child's collector would write to the shared pages, and so copy them


def _set_up(league: bool) -> None:
    command = ["cardhall", "bootstrap", "--migrate", *([] if league else ["--no-league"])]
    step = supervisor.start("set-up", partial(execute_from_command_line, command))
    while step.exitcode is None and not _stop_signals:
        time.sleep(0.02)
    if step.exitcode and not _stop_signals:
        raise SystemExit(step.exitcode)


def _work(role: str, listener: socket.socket, alive: Path) -> None:
    listener.close()  # or a worker that is slow to die would keep the port from the next start
    # Half of a quick bot's move holds the GIL, so a worker for each core plays more than one worker's threads would.
    more = ["--concurrency", str(1 + SPARE_THREADS)] if role == "bulk_hosted" else []
    worker.work(role, more, alive)


def _supervise(listener: socket.socket, address: str, scratch: Path) -> None:
    children = []
    for number, name in enumerate(["web", *PROCESSES, *["bulk_hosted"] * (HOSTED_THREADS - 1)]):
        alive = scratch / f"{number}.alive"
        alive.touch()  # now, since a full disk would have no room for it later
        job = partial(web.serve, listener, alive) if name == "web" else partial(_work, name, listener, alive)
        children.append(supervisor.keep_running(name, job, alive))
        next(children[-1])  # starts it
    print(f"Cardhall is at {address}  (API docs: /api/docs, admin: /admin/). Ctrl-C stops it.", flush=True)
    while not _stop_signals:
        for child in children:
            next(child)
        time.sleep(supervisor.CHECK_SECONDS)


def main() -> None:
    parser = argparse.ArgumentParser(prog="cardhall serve", description=__doc__)
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--no-league", dest="league", action="store_false")
    given = parser.parse_args()
    _note_stop_signals()

    # The launcher holds the socket, so a request that comes before the web process is up just waits for it.
    listener = web.listen(given.host, given.port)
    address = _address(listener)
    with locked(DATA, f"`cardhall serve` at {address}"):
        scratch = empty_scratch(DATA)
        os.environ["TMPDIR"] = str(scratch)
        if supervisor.LINUX:
            preload()
        try:
            _set_up(given.league)
            if not _stop_signals:
                _supervise(listener, address, scratch)
        finally:
            supervisor.stop(multiprocessing.active_children())


if __name__ == "__main__":
    main()
