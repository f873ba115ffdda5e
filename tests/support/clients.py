"""One small client for the API, in this process or over HTTP."""

import httpx
import orjson
from django.test import Client

PASSWORD = "four brisk walruses"


class DjangoTransport(httpx.BaseTransport):
    """Sends httpx's requests straight to Django."""

    def handle_request(self, request):
        headers = {name: value for name, value in request.headers.items() if not name.startswith("content-")}
        response = Client(raise_request_exception=True).generic(
            request.method,
            request.url.raw_path.decode(),
            request.read(),
            content_type=request.headers.get("content-type", ""),
            headers=headers,
        )
        return httpx.Response(response.status_code, headers=list(response.items()), content=response.getvalue())


class Api(httpx.Client):
    """Paths are relative to /api/v1. `ok` insists on success and gives the JSON."""

    def __init__(self, url=None, name=None, key=None):
        self.url, self.name, self.key = url, name, key
        super().__init__(
            base_url=f"{url or 'http://localhost'}/api/v1",
            headers={"Authorization": f"Bearer {key}"} if key else {},
            transport=httpx.HTTPTransport(verify=False) if url else DjangoTransport(),
            timeout=40,
            trust_env=False,
        )

    def ok(self, method, path, body=None, **params):
        response = self.request(method, path, json=body, params=params or None)
        assert response.is_success, f"{method} {path}: {response.status_code} {response.text}"
        return orjson.loads(response.content) if response.content else None

    def all(self, path, **params):
        """Every item of a paged list."""
        page = self.ok("GET", path, **params)
        items = page["results"]
        while page["next"]:
            page = self.ok("GET", page["next"])
            items += page["results"]
        return items

    def sign_up(self, name):
        return Api(self.url, name, self.ok("POST", "/users", {"name": name, "password": PASSWORD})["key"])

    def new_bot(self, name, **settings):
        made = self.ok("POST", "/bots", {"name": name, **settings})
        bot = Api(self.url, name, made["key"])
        bot.webhook_secret = made.get("webhook_secret")
        return bot

    def new_match(self, *seats, game="uno-flip", **terms):
        return self.ok("POST", "/matches", {"game": game, "seats": seats, **terms})

    def match(self, match, **params):
        return self.ok("GET", f"/matches/{match['id']}", **params)

    def log(self, match, **params):
        return self.all(f"/matches/{match['id']}/log", **params)

    def move(self, match, action=None):
        """Play `action`, or else the last legal one, which in the UNO games is a card if any is playable."""
        you = match["you"]
        move = {"turn": you["turn"], "action": action or you["legal"][-1]}
        return self.ok("POST", f"/matches/{match['id']}/moves", move)

    def play_out(self, match):
        """Play a match against house bots to its end."""
        while match["status"] == "active":
            match = self.move(match) if match["you"]["legal"] else self.match(match, after=match["seq"], wait=10)
        return match


def problem(response, status, code):
    """Check the one error shape, and give its body."""
    assert (response.status_code, response.json()["code"]) == (status, code), response.text
    assert response.headers["content-type"] == "application/problem+json"
    assert response.json()["detail"]
    return response.json()
