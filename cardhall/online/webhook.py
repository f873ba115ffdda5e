"""Playing as a webhook: the server calls the bot, which answers with its moves."""

import json
import logging
import socket
import threading
from collections.abc import Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer
from typing import Any

from standardwebhooks import Webhook, WebhookVerificationError
from standardwebhooks.webhooks import EmptyWebhookSecretError

from cardhall.errors import KitError

from .bot_session import BotSession
from .client import Client, Json, path

logger = logging.getLogger(__name__)

MAX_BODY_BYTES = 32 * 2**20
# The server waits ten seconds. A move that misses an answer goes with the next one.
_MAX_ANSWER_SECONDS = 8.0
_MAX_HOLD_SECONDS = 1.0


class WebhookServer(ThreadingHTTPServer):
    def __init__(self, host: str, port: int, secret: str, session: BotSession, client: Client | None) -> None:
        """`client` tells the server that we are up, and fetches logs that began before this process did."""
        try:
            self.signer = Webhook(secret.strip())
        except (ValueError, EmptyWebhookSecretError):
            raise KitError("That is not a webhook secret. One starts with whsec_.") from None
        self._session, self._client = session, client
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            super().__init__((host, port), _Handler)
        except OSError as problem:
            raise KitError(f"Can't listen on {host}:{port}: {problem.strerror}. Try another --port.") from None

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # without HTTPServer's reverse look-up, which can take seconds

    def run(self, matches: int | None = None) -> None:
        """Answer until that many matches have ended, or for ever."""
        self.timeout = 0.2
        if self._client:
            threading.Thread(target=_ask_for_ping, args=(self._client,), daemon=True).start()
        while matches is None or self._session.ended < matches:
            if self._session.failure:
                raise self._session.failure
            self.handle_request()

    def answer(self, call: Json) -> Json:
        session = self._session
        for match in call.get("turns", ()):
            self._fill_gap(match)
        with session.changed:
            earlier = session.thinking
            session.receive(call, accept_gaps=True)
            if not call.get("turns"):
                return {"moves": []}
            session.send_again(match["id"] for match in call["turns"])  # a repeated turn means a lost answer
            # Don't hold these moves for a slow turn that began in an earlier call.
            session.changed.wait_for(lambda: session.thinking <= earlier, _MAX_HOLD_SECONDS)
            session.changed.wait_for(
                lambda: session.has_moves or not session.thinking, _MAX_ANSWER_SECONDS - _MAX_HOLD_SECONDS
            )
            return {"moves": session.take_moves()}

    def _fill_gap(self, match: Json) -> None:
        with self._session.changed:
            known = self._session.known(match["id"])
        entries = match.get("log")
        if (entries[0]["seq"] - 1 if entries else match["seq"]) <= known:
            return
        try:
            if self._client is None:
                raise KitError("There is no key to fetch it with.")
            whole = self._client.pages(path("matches", match["id"], "log"), after=known)
            match["log"] = [entry for entry in whole if entry["seq"] <= match["seq"]]
        except KitError as problem:
            logger.warning("Part of the log of match %s is missing from turn.log. %s", match["id"], problem)


def _ask_for_ping(client: Client) -> None:
    """The server calls a webhook that was down less and less often, and until it does, the bot is offline."""
    try:
        client.call("POST", path("bots", client.get("/me", retry=True)["name"], "ping"), retry=True)
    except KitError as problem:
        logger.warning("%s", problem)


class _Handler(BaseHTTPRequestHandler):
    server: WebhookServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 30

    def do_GET(self) -> None:
        self._send(HTTPStatus.OK, {"detail": "This is a Cardhall bot. It answers signed POST requests."})

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal():
            return self._refuse(HTTPStatus.LENGTH_REQUIRED, "It has no Content-Length.")
        if len(length) > 10 or int(length) > MAX_BODY_BYTES:
            return self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"It is over {MAX_BODY_BYTES} bytes.")
        body = self.rfile.read(int(length))
        try:
            answer = self.server.answer(self.server.signer.verify(body, dict(self.headers)))
        except WebhookVerificationError as problem:
            return self._refuse(HTTPStatus.UNAUTHORIZED, f"{problem}. Check the secret, and this machine's clock.")
        except (AttributeError, LookupError, TypeError, ValueError):
            return self._refuse(HTTPStatus.BAD_REQUEST, "It is signed, but is not what a Cardhall server sends.")
        return self._send(HTTPStatus.OK, answer)

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        logger.warning("Refused a call from %s. %s", self.client_address[0], reason)
        self.close_connection = True
        self._send(status, {"detail": reason})

    def _send(self, status: HTTPStatus, answer: Mapping[str, Any]) -> None:
        body = json.dumps(answer).encode()
        try:
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)
        except OSError:
            self.close_connection = True  # the server gave up, and will call again

    def log_message(self, format: str, *args: Any) -> None:
        logger.debug(format, *args)
