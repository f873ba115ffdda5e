"""One web process: `python -m runtime.web`. For more load, run more of them."""

import argparse
import errno
import gc
import os
import resource
import socket

import django
import uvicorn
from django.urls import get_resolver
from django.utils.module_loading import import_string

from .environment import WEB_THREADS

# The threads that run Django, and the three of games.realtime.background, which seldom all want a connection at once.
_BACKGROUND_CONNECTIONS = 2
# At Python's 700, one batch of moves sets off several collections that find nothing.
_ALLOCATIONS_A_COLLECTION = 20_000


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=4096)
    except (OSError, OverflowError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            advice = "Stop what is using it, or choose another: `make run PORT=N` or `cardhall serve --port N`."
            raise SystemExit(f"Port {port} on {host} is already in use. {advice}") from None
        raise SystemExit(f"Can't listen on {host}, port {port}: {error}") from None


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        from games.realtime import background

        background.stopping.set()
        self.config.app.release_waiters()  # type: ignore[union-attr]
        await super().shutdown(sockets)


def _allow_many_connections() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 10_000 if hard < 0 else min(hard, 65_536)), hard))


def _load() -> None:
    os.environ.setdefault("CARDHALL_DATABASE_POOL", str(WEB_THREADS + _BACKGROUND_CONNECTIONS))
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    django.setup(set_prefix=False)
    get_resolver().check()  # loads every view now, rather than during the first request


def serve(listener: socket.socket) -> None:
    _load()

    # Importing the application starts the heartbeat, so it comes once we are ready to take moves.
    application = import_string("config.asgi.application")

    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_A_COLLECTION)
    _allow_many_connections()
    config = uvicorn.Config(
        application,
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        backlog=4096,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=3,
    )
    try:
        _Server(config).run([listener])
    except KeyboardInterrupt:
        return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8000)
    given = parser.parse_args()
    # Until then callers are refused, and go to another process. If they queued here, their clocks would run.
    _load()
    serve(listen(given.host, given.port))
