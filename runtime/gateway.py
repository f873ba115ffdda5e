"""The thin ASGI layer. It runs ordinary synchronous Django on a few threads, and waits on the event loop.

Async Django views would hold a thread for each waiting request, and make every move slower.
"""

import asyncio
import io
import logging
import sys
import time
from collections.abc import Awaitable, Callable, MutableMapping
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import unquote_to_bytes

from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections
from django.http import HttpResponse

from common import limits
from common.api.problems import FAULT, as_problem, problem_response
from common.errors import ApiOrPageText, Busy, Invalid, Problem, TooLarge
from common.grouping.lanes import Lane, LaneName, make_lanes
from common.middleware import refusal
from common.times import now_ms
from common.uptime import server_clock
from common.waiting import notifications
from common.waiting.feeds import WAITS, Wait

from . import background
from .routes import route_of

logger = logging.getLogger(__name__)

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

_OVERLOADED = Busy("The server is too busy to take this. Send the same request again in a moment.")
_ANY_ORIGIN = [("Access-Control-Allow-Origin", "*")]


class Answer(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: bytes


class Gateway:
    def __init__(self, django: WSGIHandler, threads: int) -> None:
        self._django = django
        self._lanes = make_lanes(threads)
        self._closing = False

    def release_waiters(self) -> None:
        """Answer every long poll and end every stream, so that a shutdown need not wait for them."""
        self._closing = True
        background.stop()
        notifications.notify_this_process(notifications.topics())

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._live(receive, send)
        route = route_of(scope["path"])
        try:
            body = await _read_body(receive, route.body_limit)
        except Problem as problem:
            return await _send(send, _refusal(scope, problem, _ANY_ORIGIN))
        if body is None:
            return None
        waits: list[Wait] = []
        try:
            lane = self._lanes[route.lane]
            answer = await lane.run(partial(self._ask_django, scope, body, waits, lane, time.monotonic()), len(body))
            if scope["method"] == "HEAD":
                await _send_head_only(send, answer, length_known=not waits)
            elif waits and answer.status == 200:
                await self._wait(waits[0], lane, answer, receive, send)
            else:
                await _send(send, answer)
        finally:
            for wait in waits:
                wait.close()

    async def _live(self, receive: Receive, send: Send) -> None:
        """ASGI's lifespan: the heartbeat starts only once the server is ready to take moves."""
        await receive()
        background.start()
        await send({"type": "lifespan.startup.complete"})
        await receive()
        await send({"type": "lifespan.shutdown.complete"})

    def _ask_django(self, scope: Message, body: bytes, waits: list[Wait], lane: Lane, arrived: float) -> Answer:
        if (queued := time.monotonic() - arrived) > limits.QUEUED_SECONDS:
            logger.warning("Requests are refused, since they wait over %d s for a thread", limits.QUEUED_SECONDS)
            if lane.carries_moves:
                server_clock.discount_server_delay(since=now_ms() - round(queued * 1000))
            return _refusal(scope, _OVERLOADED, _ANY_ORIGIN)
        started: list[Any] = []
        environ = {**_environ(scope, body), WAITS: waits}
        response = self._django(environ, lambda *head: started.extend(head))  # type: ignore[arg-type]
        try:
            return Answer(response.status_code, started[1], b"".join(response))
        finally:
            response.close()

    async def _wait(self, wait: Wait, lane: Lane, first: Answer, receive: Receive, send: Send) -> None:
        loop, woken = asyncio.get_running_loop(), asyncio.Event()
        wait.subscription.on_notify = lambda: loop.call_soon_threadsafe(woken.set)
        hung_up = asyncio.ensure_future(receive())
        hung_up.add_done_callback(lambda _: woken.set())
        streams, read = wait.feed.streams, partial(_read, wait, first)
        try:
            if streams:
                await send(_head(first))
                await send({"type": "http.response.body", "body": first.body, "more_body": True})
            while not wait.feed.done:
                if self._closing:
                    wait.until = 0
                with suppress(TimeoutError):
                    async with asyncio.timeout(wait.seconds_to_sleep()):
                        await woken.wait()
                woken.clear()
                if hung_up.done():
                    return
                chunk = await (self._lanes[LaneName.SLOW] if wait.feed.behind else lane).run(read)
                if wait.feed.done and wait.feed.behind:
                    return  # this breaks the connection, so that half of a log can't pass for the whole
                if streams:
                    # A stream that fails just ends, and its client resumes.
                    part = b"" if isinstance(chunk, Problem) else chunk
                    await send({"type": "http.response.body", "body": part, "more_body": not wait.feed.done})
                elif isinstance(chunk, Problem):
                    await _send(send, _answer(problem_response(chunk), first.headers))
                elif wait.feed.done:
                    await _send(send, first._replace(body=chunk))
        finally:
            hung_up.cancel()


def _read(wait: Wait, first: Answer) -> bytes | Problem:
    try:
        return wait.read()
    except Exception as error:
        wait.feed.done = True
        if (problem := as_problem(error)) is None:
            ids = {"request_id": dict(first.headers).get("X-Request-ID"), "match": getattr(wait.feed, "match_id", None)}
            logger.exception("A waiting request failed", extra=ids)
        return problem or FAULT
    finally:
        close_old_connections()


async def _read_body(receive: Receive, most: int) -> bytes | None:
    """None if the client has gone. A body may take any time, so long as it keeps coming."""
    body, now, patience = bytearray(), asyncio.get_running_loop().time, limits.SLOW_CLIENT_SECONDS
    deadline = now() + patience
    try:
        async with asyncio.timeout_at(deadline) as timeout:
            while (message := await receive())["type"] == "http.request":
                body += (chunk := message.get("body", b""))
                if len(body) > most:
                    page = f"This form takes {most // 1024:,} KB at most, so nothing was saved. Go back, and send less."
                    raise TooLarge(ApiOrPageText(f"A body may be {most} bytes at most.", page=page))
                if not message.get("more_body"):
                    return bytes(body)
                deadline = min(now() + patience, deadline + len(chunk) / limits.SLOWEST_BYTES_A_SECOND)
                timeout.reschedule(deadline)
    except TimeoutError:
        raise Invalid({"body": f"It stopped arriving after {len(body)} bytes. Send it again."}) from None
    return None


def _environ(scope: Message, body: bytes) -> dict[str, Any]:
    host, port = scope.get("server") or ("localhost", 80)
    environ: dict[str, Any] = {}
    for raw_name, raw_value in scope["headers"]:
        if b"_" not in raw_name:  # or X_Forwarded_For could pass for the header that a proxy sets
            name, value = "HTTP_" + raw_name.decode("latin-1").upper().replace("-", "_"), raw_value.decode("latin-1")
            joint = "; " if name == "HTTP_COOKIE" else ","
            environ[name] = environ[name] + joint + value if name in environ else value
    environ.pop("HTTP_CONTENT_LENGTH", None)
    return environ | {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "CONTENT_TYPE": environ.pop("HTTP_CONTENT_TYPE", ""),
        "CONTENT_LENGTH": str(len(body)),
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "REMOTE_ADDR": (scope.get("client") or ("",))[0],
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input": io.BytesIO(body),
        "wsgi.errors": sys.stderr,
    }


def _refusal(scope: Message, problem: Problem, headers: list[tuple[str, str]]) -> Answer:
    accept = dict(scope["headers"]).get(b"accept", b"").decode("latin-1")
    return _answer(refusal(scope["path"], accept, problem), headers)


def _answer(response: HttpResponse, headers: list[tuple[str, str]]) -> Answer:
    kept = [(name, value) for name, value in headers if name not in response.headers]
    return Answer(response.status_code, [*kept, *response.items()], response.content)


def _head(answer: Answer, length: int | None = None) -> Message:
    headers = [
        (name.encode("latin-1"), value.strip().encode("latin-1"))
        for name, value in answer.headers
        if name != "Content-Length"
    ]
    if length is not None:
        headers.append((b"Content-Length", b"%d" % length))
    return {"type": "http.response.start", "status": answer.status, "headers": headers}


async def _send(send: Send, answer: Answer) -> None:
    await send(_head(answer, None if answer.status in (204, 304) else len(answer.body)))
    await send({"type": "http.response.body", "body": answer.body})


async def _send_head_only(send: Send, answer: Answer, *, length_known: bool) -> None:
    """The answer to HEAD. A static file comes with its length but no body, and a stream has no length."""
    length = int(dict(answer.headers).get("Content-Length", len(answer.body)))
    await send(_head(answer, length if length_known and answer.status not in (204, 304) else None))
    await send({"type": "http.response.body", "body": b""})
