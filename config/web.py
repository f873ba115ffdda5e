"""One web process: `python -m config.web`. For more load, run more of them."""

import argparse
import errno
import gc
import resource
import socket
from functools import cache
from pathlib import Path
from typing import Any

import uvicorn
from django.conf import settings
from django.core.cache import close_caches
from django.core.signals import request_finished, request_started
from django.db import reset_queries
from django.urls import get_resolver

from common.database import pool
from runtime.environment import WEB_THREADS
from runtime.roles import ALLOCATIONS_A_COLLECTION

# One for health checks, and two for the threads of runtime.background, which seldom all want a connection at once.
_BACKGROUND_CONNECTIONS = 3
_TICKS_A_TOUCH = 20  # uvicorn ticks ten times a second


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
    alive_file: Path | None = None

    async def on_tick(self, counter: int) -> bool:
        if self.alive_file and counter % _TICKS_A_TOUCH == 0:
            self.alive_file.touch()
        return await super().on_tick(counter)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.config.app.release_waiters()  # type: ignore[union-attr]
        await super().shutdown(sockets)


def _allow_many_connections() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 10_000 if hard < 0 else min(hard, 65_536)), hard))


@cache
def _load() -> Any:
    from .wsgi import application  # sets Django up, which the gateway needs

    # isort: split
    from runtime.gateway import Gateway

    pool.use(WEB_THREADS + _BACKGROUND_CONNECTIONS)
    if not settings.DEBUG:  # we then log no queries, and our cache has no connection to close
        request_started.disconnect(reset_queries)
        request_finished.disconnect(close_caches)
    get_resolver().check()  # loads every view now, rather than during the first request
    return Gateway(application, WEB_THREADS)


def serve(listener: socket.socket, alive: Path | None = None) -> None:
    application = _load()
    gc.freeze()
    gc.set_threshold(ALLOCATIONS_A_COLLECTION)
    _allow_many_connections()
    config = uvicorn.Config(
        application,
        http="runtime.http_protocol:HttpProtocol",
        lifespan="on",
        ws="none",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        backlog=4096,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=3,
    )
    server = _Server(config)
    server.alive_file = alive
    try:
        server.run([listener])
    except KeyboardInterrupt:
        return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8000)
    given = parser.parse_args()
    # The port opens only after loading, so that clients go to another process rather than queue with clocks running.
    _load()
    serve(listen(given.host, given.port))


if __name__ == "__main__":
    main()
