"""Calling a Cardhall server."""

import logging
import random
import time
import uuid
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

import httpx

from cardhall.errors import KitError

logger = logging.getLogger(__name__)

Json = dict[str, Any]

API_PATH = "/api/v1"
# The refusals of a move that another move beat. The position that beat it follows.
LOST_RACE = ("stale_turn", "illegal_action", "not_active")
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
# Short, because a restarted server allows only so long to reconnect before clocks run again.
_MAX_PAUSE = 2.0
_MAX_RETRY_AFTER = 60.0
_FILE_SECONDS = 120.0


class Unavailable(KitError):
    """No answer, or a server that is busy or broken for now. The same call may work later."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Refused(KitError):
    """The server understood, and said no."""

    def __init__(self, problem: Json) -> None:
        detail = str(problem.get("detail", "The server refused."))
        errors = problem.get("errors")
        named = errors.items() if isinstance(errors, dict) else ()
        lines = [(field, " ".join(map(str, why)) if isinstance(why, list) else str(why)) for field, why in named]
        super().__init__("\n".join([detail, *(f"  {field}: {why}" for field, why in lines if why not in detail)]))
        self.code: str = problem["code"]


def server_address(typed: str) -> str:
    """The address as people type or paste it, in one form, so that it can be a key to saved logins."""
    text = typed.strip()
    try:
        url = httpx.URL(text if "://" in text else f"http://{text}")
    except (httpx.InvalidURL, UnicodeError):
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or "%" in url.host or not (url.port or 0) < 2**16:
        raise KitError(f"{typed!r} is not a server's address. One looks like https://cards.example.org.")
    # A key must not cross the internet in the clear unless the user says so.
    if "://" not in text and url.port is None and url.host not in _THIS_MACHINE:
        url = url.copy_with(scheme="https")
    return str(url.copy_with(query=None, fragment=None)).rstrip("/").removesuffix(API_PATH)


def path(*parts: object) -> str:
    """A route from parts that the user typed."""
    return "".join(f"/{quote(str(part).strip(), safe=':', errors='replace')}" for part in parts)


class Client:
    def __init__(self, server: str, key: str | None = None) -> None:
        self.server, self.key = server, key and key.strip()
        if self.key and not (self.key.isascii() and self.key.isprintable()):
            raise KitError("That key has characters that no key has. Copy it again.")
        headers = {"Accept": "application/json", "User-Agent": "cardhall"}
        if self.key:
            headers["Authorization"] = f"Bearer {self.key}"
        url = httpx.URL(server)
        self._http = httpx.Client(
            headers=headers,
            verify=url.scheme == "https",  # loading certificates is slow, and plain HTTP has no use for them
            trust_env=url.scheme == "https" or url.host not in _THIS_MACHINE,  # a proxy can't reach our loopback
        )

    def call(
        self, method: str, route: str, body: Json | None = None, retry: bool = False, timeout: float = 30, **more: Any
    ) -> Any:
        """Raises Refused or Unavailable. `retry` tries until the server answers, so the call must be safe to repeat."""
        backoff = Backoff()
        while True:
            try:
                answer = self._read(self._send(method, route, timeout, json=body, **more))
            except Unavailable as problem:
                if not retry:
                    raise
                time.sleep(backoff.after(problem))
            else:
                backoff.reset()
                return answer

    def get(self, route: str, retry: bool = False, **query: Any) -> Any:
        return self.call("GET", route, retry=retry, params=_given(query) or None)

    def post(self, route: str, **body: Any) -> Any:
        return self.call("POST", route, _given(body))

    def upload(self, route: str, filename: str, data: bytes, **fields: str | None) -> Any:
        return self.call("POST", route, timeout=_FILE_SECONDS, files={"file": (filename, data)}, data=_given(fields))

    def download(self, route: str) -> bytes:
        response = self._send("GET", route, _FILE_SECONDS, headers={"Accept": "*/*"})
        if not response.is_success:
            self._read(response)  # raises
        return response.content

    def _send(self, method: str, route: str, timeout: float, **request: Any) -> httpx.Response:
        url = self.server + API_PATH + route
        try:
            return self._http.request(method, url, timeout=httpx.Timeout(timeout, connect=5), **request)
        except UnicodeEncodeError:
            raise KitError("Some of that is not text in this terminal's encoding. Type it again.") from None
        except httpx.RequestError as problem:
            reason = str(problem).rstrip(".") or type(problem).__name__
            raise Unavailable(f"No answer from {self.server}: {reason}.") from None

    def create(self, route: str, body: Json) -> Any:
        """Make one match or tournament, and no more, even if the first reply is lost."""
        headers = {"Idempotency-Key": uuid.uuid4().hex}
        try:
            return self.call("POST", route, body, headers=headers)
        except Unavailable as problem:
            if problem.retry_after is not None:
                raise
            return self.call("POST", route, body, headers=headers)

    def pages(self, route: str, retry: bool = False, **query: Any) -> Iterator[Json]:
        """Every item of a list. Only the query of `next` is used, so the key goes to no other address."""
        while True:
            page = self.get(route, retry, **query)
            yield from page["results"]
            if not page.get("next"):
                return
            query = dict(httpx.URL(page["next"]).params)

    def _read(self, response: httpx.Response) -> Any:
        status = response.status_code
        if status == 204:
            return None
        try:
            body = response.json()
        except ValueError:
            body = None
        if response.is_success and isinstance(body, dict | list):
            return body
        problem = body if isinstance(body, dict) and "code" in body else None
        if status in (408, 429) or status >= 500:
            detail = problem.get("detail", "") if problem else response.reason_phrase
            raise Unavailable(f"{self.server} answered {status}: {detail}", _retry_after(response))
        if problem:
            raise Refused(problem)
        if response.is_redirect:
            raise KitError(f"{self.server} has moved to {response.headers.get('Location')}. Give that as the server.")
        # A proxy answers for a server that is restarting with pages of its own.
        raise Unavailable(f"{self.server} answered {status}, but not as a Cardhall server does.")


def _given(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def _retry_after(response: httpx.Response) -> float | None:
    seconds = response.headers.get("Retry-After", "")
    return min(float(seconds), _MAX_RETRY_AFTER) if seconds.isdecimal() else None


class Backoff:
    """How long to pause after each failure in a row. It logs when the server goes away and comes back."""

    def __init__(self) -> None:
        self._failures = 0

    def after(self, problem: Unavailable) -> float:
        if not self._failures:
            logger.warning("%s Trying again until it answers.", problem)
        self._failures += 1
        # The jitter keeps a restarted server's clients from all coming back at once.
        pause: float = min(0.05 * 2 ** min(self._failures, 10), _MAX_PAUSE) * random.uniform(0.5, 1)
        return max(pause, problem.retry_after or 0)

    def reset(self) -> None:
        if self._failures:
            logger.info("The server is back.")
        self._failures = 0


def take_seat(client: Client, match_id: str) -> Json:
    match: Json = client.get(path("matches", match_id))
    if match["status"] == "waiting" and not match["you"]:
        match = client.post(path("matches", match_id, "join"))
    if not match["you"]:
        raise KitError(f"Match {match_id} is {match['status']}, and you have no seat in it.")
    return match
