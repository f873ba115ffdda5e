"""Every route, tried by everyone. Ada owns the bot Zed, and all that is named below; Bob is another player."""

import re

from django.db import transaction
from django.urls import get_resolver

from tests.support.clients import PASSWORD

CREDENTIALS = {"name": "ada", "password": PASSWORD}
TERMS = {"game": "uno-flip", "format": "round_robin", "entrants": ["house:random", "house:eager"]}
SCHEDULE = {"name": "Nightly", "cron": "@daily", "tournament": TERMS}
PUBLIC = "200 200 200 200 200"
PRIVATE = "404 404 200 200 200"

# Route, body, and the status for: a stranger, Bob, Zed, Ada, staff.
TABLE = [
    ("POST /users", {"name": "new", "password": PASSWORD}, "201 201 201 201 201"),
    ("POST /keys", CREDENTIALS, "201 201 201 201 201"),
    ("GET /keys", None, "401 200 200 200 200"),
    ("DELETE /keys/{key}", None, "401 404 404 204 404"),
    ("GET /me", None, "401 200 200 200 200"),
    ("DELETE /me", None, "401 204 403 204 204"),
    ("GET /players/{bot}", None, PUBLIC),
    ("GET /bots", None, "401 200 200 200 200"),
    ("POST /bots", {"name": "new"}, "401 201 403 201 201"),
    ("GET /bots/{bot}", None, "401 403 200 200 403"),
    ("PATCH /bots/{bot}", {"version": "2"}, "401 403 403 200 403"),
    ("DELETE /bots/{bot}", None, "401 403 403 204 403"),
    ("POST /bots/{bot}/key", None, "401 403 403 201 403"),
    ("POST /bots/{bot}/ping", None, "401 403 204 204 403"),
    ("GET /bots/{bot}/incidents", None, "401 403 200 200 403"),
    ("GET /bots/{bot}/versions", None, "401 403 403 200 403"),
    ("POST /bots/{bot}/versions", {"files": {"bot.py": "pass"}}, "401 403 403 201 403"),
    ("GET /bots/{bot}/versions/{version}", None, "401 403 403 200 403"),
    ("GET /bots/{bot}/versions/{version}/code", None, "401 403 403 200 403"),
    ("DELETE /bots/{bot}/versions/{version}/code", None, "401 403 403 409 403"),
    ("POST /bots/{bot}/versions/{version}/activate", None, "401 403 403 409 403"),
    ("GET /runners/{version}", None, "404 404 404 404 404"),
    ("GET /guests", None, "401 200 200 200 200"),
    ("POST /guests", {}, "401 201 403 201 201"),
    ("PATCH /guests/{guest}", {"display_name": "Mo"}, "401 404 404 200 404"),
    ("POST /guests/{guest}/key", None, "401 404 404 201 404"),
    ("DELETE /guests/{guest}", None, "401 404 404 204 404"),
    ("GET /games", None, PUBLIC),
    ("GET /games/{game}/rules", None, PUBLIC),
    ("GET /matches", None, PUBLIC),
    ("POST /matches", {"game": "flip", "seats": ["zed", "open"]}, "401 409 201 201 409"),
    ("POST /queue", {"game": "flip"}, "401 201 201 201 201"),
    ("POST /play", {}, "401 200 200 200 200"),
    ("GET /matches/{active}", None, PUBLIC),
    ("GET /matches/{active}/log", None, PUBLIC),
    ("GET /matches/{finished}/stream", None, PUBLIC),
    ("GET /matches/{finished}/export", None, PUBLIC),
    ("GET /matches/{active}/export", None, "409 409 409 409 409"),
    ("POST /matches/{active}/moves", {"turn": 0, "action": "draw"}, "401 403 200 403 403"),
    ("POST /matches/{active}/resign", None, "401 403 200 403 403"),
    ("POST /matches/{finished}/void", None, "401 403 403 403 200"),
    ("POST /matches/{bob_invited}/resign", None, "401 403 200 200 403"),
    ("POST /matches/{bob_invited}/join", None, "401 200 200 409 409"),
    ("POST /matches/{bob_invited}/decline", None, "401 200 403 403 403"),
    ("POST /matches/{bob_invited}/leave", None, "401 200 200 403 403"),
    ("POST /matches/{half_full}/fill", {"bot": "house:eager"}, "401 403 403 200 403"),
    ("POST /matches/{active}/hold", None, "401 403 403 403 403"),
    ("POST /matches/{half_full}/start", None, "401 403 403 200 403"),
    ("GET /matches/{finished}/review", None, "202 202 202 202 202"),
    ("GET /matches/{active}/review", None, "409 409 409 409 409"),
    ("GET /matches/{finished}/notes", None, "401 200 200 200 200"),
    ("GET /matches/{active}/notes", None, "401 409 409 409 409"),
    ("GET /matches/{private}", None, PRIVATE),
    ("GET /matches/{private}/log", None, PRIVATE),
    ("GET /matches/{private}/stream", None, PRIVATE),
    ("GET /matches/{private}/export", None, PRIVATE),
    ("GET /matches/{private}/review", None, PRIVATE.replace("200", "202")),
    ("GET /matches/{private}/notes", None, "401 404 200 200 200"),
    ("POST /matches/{private}/moves", {"turn": 0, "action": "draw"}, "401 404 409 403 403"),
    ("POST /matches/{private}/resign", None, "401 404 200 403 403"),
    ("POST /matches/{private}/join", None, "401 404 200 409 409"),
    ("POST /matches/{private}/decline", None, "401 404 403 403 403"),
    ("POST /matches/{private}/leave", None, "401 404 409 403 403"),
    ("POST /matches/{private}/start", None, "401 404 403 409 403"),
    ("GET /tournaments", None, PUBLIC),
    ("POST /tournaments", {"name": "Cup", **TERMS}, "401 201 403 201 201"),
    ("GET /tournaments/{cup}", None, PUBLIC),
    ("PATCH /tournaments/{cup}", {"name": "Vase"}, "401 403 403 200 200"),
    ("GET /tournaments/{cup}/code", None, "401 403 403 409 403"),
    ("POST /tournaments/{cup}/start", None, "401 403 403 200 200"),
    ("POST /tournaments/{cup}/cancel", None, "401 403 403 200 200"),
    ("GET /tournaments/{cup}/entries", None, PUBLIC),
    ("POST /tournaments/{duel}/entries", {"bot": "zed"}, "401 403 201 201 403"),
    ("DELETE /tournaments/{cup}/entries/{bot}", None, "401 403 204 204 204"),
    ("GET /tournaments/{cup}/roster", None, "401 403 403 200 403"),
    ("PUT /tournaments/{cup}/roster", None, "401 403 403 400 403"),
    ("DELETE /tournaments/{cup}/roster", None, "401 403 403 204 403"),
    ("PATCH /tournaments/{cup}/roster/{student}", {"deadline": None}, "401 403 403 200 403"),
    ("DELETE /tournaments/{cup}/roster/{student}", None, "401 403 403 204 403"),
    ("GET /tournaments/{cup}/standings", None, PUBLIC),
    ("GET /tournaments/{cup}/cross-table", None, PUBLIC),
    ("GET /tournaments/{cup}/pairings", None, PUBLIC),
    ("GET /tournaments/{cup}/bracket", None, PUBLIC),
    ("GET /tournaments/{duel}/duel", None, PUBLIC),
    ("GET /schedules", None, PUBLIC),
    ("POST /schedules", SCHEDULE, "401 201 403 201 201"),
    ("GET /schedules/{nightly}", None, PUBLIC),
    ("PATCH /schedules/{nightly}", {"name": "Daily"}, "401 403 403 403 200"),
    ("DELETE /schedules/{nightly}", None, "401 403 403 403 204"),
    ("POST /schedules/{nightly}/pause", None, "401 403 403 403 200"),
    ("POST /schedules/{nightly}/resume", None, "401 403 403 403 200"),
    ("POST /schedules/{nightly}/run", None, "401 403 403 403 201"),
    ("GET /schedules/{nightly}/standings", None, PUBLIC),
    ("GET /schedules/{nightly}/entries", None, PUBLIC),
    ("POST /schedules/{weekly}/entries", {"bot": "zed"}, "401 403 201 201 403"),
    ("DELETE /schedules/{nightly}/entries/{bot}", None, "401 403 204 204 204"),
    ("GET /ratings?game=flip", None, PUBLIC),
    ("GET /ratings/ledger", None, PUBLIC),
    ("GET /ratings/history?game=flip&player=zed", None, PUBLIC),
    ("GET /ratings/head-to-head?player=zed", None, PUBLIC),
]


def furnish(ada, zed, staff):
    finished = zed.new_match("me", "house:eager")
    zed.ok("POST", f"/matches/{finished['id']}/resign")
    private = ada.new_match("zed", "house:eager", private=True)
    zed.ok("POST", f"/matches/{private['id']}/resign")
    made = {
        "private": private,
        "half_full": ada.new_match("zed", "house:eager", "open"),
        "guest": {"id": ada.ok("POST", "/guests")["name"]},
        "version": {"id": ada.ok("POST", "/bots/zed/versions", {"files": {"bot.py": "pass"}})["number"]},
        "key": ada.all("/keys")[0],
        "finished": finished,
        "active": ada.new_match("zed", "house:eager", seed="01" * 32),
        "bob_invited": ada.new_match("zed", "bob"),
        "cup": ada.ok(
            "POST", "/tournaments", {**TERMS, "name": "Cup", "format": "knockout", "entrants": ["zed", "house:eager"]}
        ),
        "duel": ada.ok("POST", "/tournaments", {**TERMS, "name": "Duel", "format": "duel", "entrants": []}),
        "nightly": staff.ok("POST", "/schedules", SCHEDULE),
        "weekly": staff.ok("POST", "/schedules", {**SCHEDULE, "name": "Weekly"}),
    }
    made["student"] = ada.put(f"/tournaments/{made['cup']['id']}/roster", content="Name\nKim").json()["results"][0]
    ada.ok("POST", f"/schedules/{made['nightly']['id']}/entries", {"bot": "zed"})
    return {"bot": "zed", "game": "uno", **{name: each["id"] for name, each in made.items()}}


def status(client, method, path, body):
    with transaction.atomic():
        code = client.request(method, path, json=body).status_code
        transaction.set_rollback(True)
    return str(code)


def test_each_route_answers_each_caller_as_the_table_says(api, ada, bob, staff):
    zed = ada.new_bot("zed", webhook_url="https://zed.example/")  # never called: no task is run here
    names = furnish(ada, zed, staff)
    found = {
        route: " ".join(status(client, *route.format(**names).split(), body) for client in (api, bob, zed, ada, staff))
        for route, body, _ in TABLE
    }
    assert found == {route: expected for route, _, expected in TABLE}


def test_every_route_has_a_row():
    routes = {
        f"{method.upper()} /{re.sub('<.*?>', '{}', str(pattern.pattern))}"
        for included in get_resolver().url_patterns
        if str(included.pattern).startswith("api/v1")
        for pattern in included.url_patterns
        for method in ("get", "post", "put", "patch", "delete")
        if method in getattr(pattern.callback, "actions", ()) or hasattr(pattern.callback.cls, method)
    }
    assert routes == {re.sub(r"\{\w+\}", "{}", route.partition("?")[0]) for route, _, _ in TABLE}
