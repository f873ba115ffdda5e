"""uvicorn's HTTP/1.1 protocol, with limits on a request's headers and on slow clients, and a cure for `Upgrade`."""

import asyncio

import httptools
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from common import limits
from common.api.problems import problem_response
from common.errors import HeadersTooLarge, Invalid, Problem

_TOO_LARGE = HeadersTooLarge(f"The address and the headers together may be {limits.HEADER_BYTES} bytes at most.")


class HttpProtocol(HttpToolsProtocol):
    _in_head = False
    _head_bytes = 0
    _refused = False
    _head_without_upgrade: bytes | None = None
    _read_timer: asyncio.TimerHandle | None = None
    _write_timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.timeout_keep_alive_task = self.loop.call_later(self.timeout_keep_alive, self.timeout_keep_alive_handler)

    def connection_lost(self, exc: Exception | None) -> None:
        _cancel(self._read_timer, self._write_timer)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self._refused:
            return
        self._unset_keepalive_if_required()
        if self._in_head:
            self._head_bytes += len(data)
        try:
            self._parse(data)
        except httptools.HttpParserError as error:
            too_large = isinstance(error.__context__, HeadersTooLarge)
            self._refuse(_TOO_LARGE if too_large else Invalid({"request": "This is not HTTP/1.1."}))
        if self._in_head and self._head_bytes > limits.HEADER_BYTES:
            self._refuse(_TOO_LARGE)
        if self._read_timer is None and (self._refused or self.cycle is None or self.cycle.response_complete):
            self._read_timer = self.loop.call_later(limits.SLOW_CLIENT_SECONDS, self.transport.abort)

    def _parse(self, data: bytes) -> None:
        """Java's HttpClient and `curl --http2` offer `Upgrade: h2c`. We may ignore that, but httptools takes all that
        follows the headers for the new protocol, and so drops the body. Such a request is parsed again without it."""
        while True:
            try:
                return self.parser.feed_data(data)
            except httptools.HttpParserUpgrade as upgrade:
                head, self._head_without_upgrade = self._head_without_upgrade, None
                if head is None:  # CONNECT, which Django refuses
                    return None
                data, self.parser = head + data[upgrade.args[0] :], httptools.HttpRequestParser(self)

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._in_head, self._head_bytes = True, 0

    def on_headers_complete(self) -> None:
        _cancel(self._read_timer)
        self._in_head, self._read_timer = False, None
        if len(self.url) + sum([len(name) + len(value) + 4 for name, value in self.headers]) > limits.HEADER_BYTES:
            raise HeadersTooLarge("")  # stops the parser
        if self.parser.should_upgrade() and (method := self.parser.get_method()) != b"CONNECT":
            line = b"%s %s HTTP/%s" % (method, self.url, self.parser.get_http_version().encode())
            kept = [b"%s: %s" % header for header in self.headers if header[0] != b"upgrade"]
            self._head_without_upgrade = b"\r\n".join([line, *kept, b"\r\n"])
        else:
            super().on_headers_complete()

    def on_message_complete(self) -> None:
        if self._head_without_upgrade is None:
            super().on_message_complete()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._drop_if_stuck(None)

    def resume_writing(self) -> None:
        _cancel(self._write_timer)
        super().resume_writing()

    def _drop_if_stuck(self, unsent_before: int | None) -> None:
        unsent = self.transport.get_write_buffer_size()
        if unsent_before is not None and unsent >= unsent_before:
            self.transport.abort()
        else:
            self._write_timer = self.loop.call_later(limits.SLOW_CLIENT_SECONDS, self._drop_if_stuck, unsent)

    def _refuse(self, problem: Problem) -> None:
        """What the client is still sending is then read and dropped. Closing at once could reset the answer away."""
        self._refused, self._in_head = True, False
        if self.cycle is not None and not self.cycle.response_complete:
            self.cycle.disconnected = True  # so that its own answer is not written after this one
            self.cycle.message_event.set()
        response = problem_response(problem)
        response["Content-Length"], response["Connection"] = len(response.content), "close"
        self.transport.write(STATUS_LINE[problem.status] + response.serialize())
        self.transport.write_eof()


def _cancel(*timers: asyncio.TimerHandle | None) -> None:
    for timer in filter(None, timers):
        timer.cancel()
