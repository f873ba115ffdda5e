"""Requests as ordinary clients write them, byte by byte, to a real server."""

import asyncio
import json
import socket
from http.client import HTTPResponse

import httpx
import pytest
import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from common import limits
from runtime.http_protocol import HttpProtocol

H2C = "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABkAAQCAAAAAAIAAAAA\r\n"


@pytest.fixture
def wire(server):
    with socket.create_connection(("127.0.0.1", server.port), 10) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        yield connection


def head(method, path, more=""):
    return f"{method} {path} HTTP/1.1\r\nHost: localhost\r\n{more}\r\n".encode()


def answer(wire, method="GET"):
    response = HTTPResponse(wire, method=method)
    response.begin()
    return response, response.read()


@pytest.mark.parametrize("style", ["whole", "in pieces", "chunked"])
def test_an_offer_to_upgrade_loses_no_move(server, wire, style):
    ada = server.person()
    match = ada.new_match("me", "house:eager", seed="01" * 32)
    for turn, action in enumerate(["draw", "pass"]):  # twice, since Java offers it on every request of a connection
        body = json.dumps({"moves": [{"match": match["id"], "turn": turn, "action": action}]}).encode()
        length = "Transfer-Encoding: chunked" if style == "chunked" else f"Content-Length: {len(body)}"
        body = b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body) if style == "chunked" else body
        request = head("POST", "/api/v1/play", f"{H2C}Authorization: Bearer {ada.key}\r\n{length}\r\n") + body
        size = 7 if style == "in pieces" else len(request)
        for start in range(0, len(request), size):
            wire.sendall(request[start : start + size])
        assert [result["ok"] for result in json.loads(answer(wire)[1])["results"]] == [True]
    assert ada.match(match)["you"]["turn"] == 2
    assert "upgrade" not in server.output.lower()


@pytest.mark.parametrize("size", [limits.HEADER_BYTES, 2**20])
@pytest.mark.parametrize("place", ["header", "address"])
def test_headers_past_the_limit_are_refused_by_name(wire, size, place):
    filler = "x" * size
    wire.sendall(head("GET", "/healthz", f"X-Big: {filler}\r\n") if place == "header" else head("GET", f"/?{filler}"))
    response, body = answer(wire)
    assert (response.status, json.loads(body)["code"]) == (431, "too_large")
    assert str(limits.HEADER_BYTES) in json.loads(body)["detail"]


def test_headers_within_the_limit_are_taken_again_and_again(wire):
    for _ in range(3):
        wire.sendall(head("GET", "/healthz", f"X-Big: {'x' * (limits.HEADER_BYTES - 100)}\r\n"))
        assert answer(wire)[0].status == 200


def test_what_is_not_http_gets_the_usual_error_shape(wire):
    wire.sendall(b"hello there\r\n\r\n")
    response, body = answer(wire)
    assert (response.status, json.loads(body)["code"]) == (400, "invalid")


def test_head_never_waits_and_leaves_its_connection_usable(server, wire):
    match = server.person().new_match("me", "open")
    for path in (f"/api/v1/matches/{match['id']}/stream", f"/api/v1/matches/{match['id']}?after=9&wait=30", "/healthz"):
        wire.sendall(head("HEAD", path))
        assert answer(wire, "HEAD")[0].status == 200
    wire.sendall(head("GET", "/healthz"))
    assert json.loads(answer(wire)[1]) == {"status": "ok"}


@pytest.mark.parametrize("path", ["/static/common/mark.svg", "/api/v1/games"])
def test_head_gives_the_length_that_get_would(server, path):
    with httpx.Client(base_url=server.url, trust_env=False) as client:
        assert int(client.head(path).headers["Content-Length"]) == len(client.get(path).content) > 0


@pytest.mark.parametrize("sent", [b"", b"\r\n", b"GET / HTTP/1.1\r\nHost: loc", head("GET", "/")])
def test_a_client_that_stops_writing_or_reading_is_dropped(monkeypatch, sent):
    monkeypatch.setattr(limits, "SLOW_CLIENT_SECONDS", 0.1)

    async def endless(scope, receive, send):
        hung_up = asyncio.ensure_future(until_hung_up(receive))
        await send({"type": "http.response.start", "status": 200})
        while not hung_up.done():
            await send({"type": "http.response.body", "body": bytes(2**20), "more_body": True})
            await asyncio.sleep(0)

    async def until_hung_up(receive):
        while (await receive())["type"] != "http.disconnect":
            pass

    async def scenario():
        config = uvicorn.Config(endless, log_config=None, timeout_keep_alive=0.1 if not sent else 60, ws="none")
        state = uvicorn.server.ServerState()
        ours, theirs = socket.socketpair()
        with theirs:
            theirs.sendall(sent)
            await asyncio.get_running_loop().connect_accepted_socket(lambda: HttpProtocol(config, state, {}), ours)
            async with asyncio.timeout(10):
                while state.connections or state.tasks:
                    await asyncio.sleep(0.01)
        return ours.fileno()

    assert asyncio.run(scenario()) == -1


@pytest.mark.parametrize(("protocol", "arrives"), [(HttpToolsProtocol, b""), (HttpProtocol, b"a move")])
def test_uvicorn_alone_drops_the_body_that_follows_an_offer_to_upgrade(protocol, arrives):
    """This is why we extend its protocol, and so pin its version. It has no option for this, nor for slow headers."""

    async def scenario():
        body = asyncio.get_running_loop().create_future()

        async def reading(scope, receive, send):
            body.set_result((await receive())["body"])

        config, state = uvicorn.Config(reading, log_config=None, ws="none"), uvicorn.server.ServerState()
        ours, theirs = socket.socketpair()
        with ours, theirs:
            theirs.sendall(head("POST", "/", f"{H2C}Content-Length: 6\r\n") + b"a move")
            await asyncio.get_running_loop().connect_accepted_socket(lambda: protocol(config, state, {}), ours)
            return await asyncio.wait_for(body, 10)

    assert asyncio.run(scenario()) == arrives
