"""`cardhall serve`: everything on one machine, as child processes that start, restart and stop together."""

import argparse
import os
import signal
import socket
import time
from functools import partial
from ipaddress import ip_address

from . import manage, supervisor, web, worker
from .data_folder import claim, empty_scratch
from .environment import DATA, URL
from .roles import PROCESSES
from .supervisor import Child

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class _Stop:
    """Notes a signal. A threading.Event would deadlock if the signal came while its lock was held."""

    asked = False

    def __init__(self) -> None:
        for number in _STOP_SIGNALS:
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                signal.signal(number, self._ask)

    def _ask(self, *_: object) -> None:
        self.asked = True

    def within(self, seconds: float) -> bool:
        time.sleep(seconds)
        return self.asked


def _address(listener: socket.socket) -> str:
    if URL:
        return URL
    host, port = listener.getsockname()[:2]
    if not ip_address(host).is_loopback:
        # Asked to serve a network, we can't know the names that this machine goes by there.
        os.environ.setdefault("CARDHALL_HOSTS", "*")
    elif host not in ("127.0.0.1", "::1"):
        os.environ.setdefault("CARDHALL_HOSTS", host)
    host = "127.0.0.1" if ip_address(host).is_unspecified else host
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _set_up(league: bool, stop: _Stop) -> None:
    command = ["cardhall", "bootstrap", "--migrate", *([] if league else ["--no-league"])]
    step = Child("set-up", partial(manage.main, command))
    step.start()
    while step.status is None and not stop.within(0.02):
        pass
    supervisor.stop([step])
    if step.status and not stop.asked:
        raise SystemExit(step.status)


def _work(role: str, listener: socket.socket) -> None:
    listener.close()  # or a worker that is slow to die would keep the port from the next start
    worker.work(role)


def _keep_running(listener: socket.socket, address: str, stop: _Stop) -> None:
    family = [Child("web", partial(web.serve, listener))]
    family += [Child(role, partial(_work, role, listener)) for role in PROCESSES]
    try:
        for child in family:
            child.start()
        print(f"Cardhall is at {address}  (API docs: /api/docs, admin: /admin/). Ctrl-C stops it.", flush=True)
        while not stop.within(0.1):
            for child in family:
                child.revive()
    finally:
        supervisor.stop(family)


def main() -> None:
    parser = argparse.ArgumentParser(prog="cardhall serve", description=__doc__)
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--no-league", dest="league", action="store_false")
    given = parser.parse_args()
    stop = _Stop()

    # The launcher holds the socket, so a request that comes before the web process is up just waits for it.
    listener = web.listen(given.host, given.port)
    address = _address(listener)
    with claim(DATA, f"`cardhall serve` at {address}"):
        os.environ["TMPDIR"] = str(empty_scratch(DATA))
        supervisor.preload()
        _set_up(given.league, stop)
        if not stop.asked:
            _keep_running(listener, address, stop)
