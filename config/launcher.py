"""`cardhall serve`: everything on one machine, as child processes that start, restart and stop together."""

import gc
import os
import signal
import socket
import sys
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
from runtime.supervisor import Child

from . import web, worker
from .celery import app

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
# Celery loads these only as a worker starts.
_CELERY_MODULES = ("app.amqp", "apps.worker", "bin.celery", "concurrency.prefork", "worker.consumer")
# The stop signals that have come. A threading.Event would deadlock if one came while its lock was held.
_stopped_by: list[int] = []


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


def _set_up(options: tuple[str, ...]) -> None:
    step = Child("set-up", partial(execute_from_command_line, ["cardhall", "bootstrap", "--migrate", *options]))
    step.start()
    while step.status is None and not _stopped_by:
        time.sleep(0.02)
    supervisor.stop([step])
    if step.status and not _stopped_by:
        raise SystemExit(step.status)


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
        children.append(Child(name, job, alive))
    try:
        for child in children:
            child.start()
        print(f"Cardhall is at {address}  (API docs: /api/docs, admin: /admin/). Ctrl-C stops it.", flush=True)
        while not _stopped_by:
            for child in children:
                child.restart_if_needed()
            time.sleep(supervisor.CHECK_SECONDS)
    finally:
        supervisor.stop(children)


def main(host: str, port: str, *bootstrap_options: str) -> None:
    for number in _STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, lambda number, _: _stopped_by.append(number))

    # The launcher holds the socket, so a request that comes before the web process is up just waits for it.
    listener = web.listen(host, int(port))
    address = _address(listener)
    with locked(DATA, f"`cardhall serve` at {address}"):
        scratch = empty_scratch(DATA)
        os.environ["TMPDIR"] = str(scratch)
        if supervisor.LINUX:
            preload()
        _set_up(bootstrap_options)
        if not _stopped_by:
            _supervise(listener, address, scratch)


if __name__ == "__main__":
    main(*sys.argv[1:])
