"""Logs and metrics."""

import json
import logging
from io import StringIO

import pytest
from django.db import OperationalError
from django.test import Client
from prometheus_client.parser import text_string_to_metric_families

from games.models import Match
from games.services import house_moves, moves
from games.tasks import play_house
from runtime import logs, metrics
from tests.support.clients import PASSWORD

TOKEN = "only-for-this-test"


@pytest.fixture
def log(caplog):
    """The lines that an operator would get at the level `info`."""
    caplog.set_level(logging.INFO, "config")
    handler = logging.StreamHandler(StringIO())
    handler.setFormatter(logs.JSONFormatter())
    handler.addFilter(logs.Repeats())
    logging.root.addHandler(handler)
    yield lambda: [json.loads(line) for line in handler.stream.getvalue().splitlines()]
    logging.root.removeHandler(handler)


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


def scrape(key, **headers):
    return Client().get("/metrics", headers={"Authorization": f"Bearer {key}", **headers})


def reading(response, name, **labels):
    samples = (s for family in text_string_to_metric_families(response.text) for s in family.samples)
    return sum(s.value for s in samples if s.name == f"cardhall_{name}" and labels.items() <= s.labels.items())


def test_a_line_has_the_id_of_its_request_and_of_its_matches(ada, log):
    match = ada.new_match("me", "house:eager", seed="01" * 32)
    move = {"turn": 0, "action": match["you"]["legal"][-1]}
    alone = ada.post(f"/matches/{match['id']}/moves", json=move)
    batch = ada.post("/play", json={"moves": [{"match": match["id"], **move}]})
    lines = {line["request_id"]: line for line in log()}
    expected = {"match": match["id"], "route": "/api/v1/matches/<str:id>/moves", "method": "POST", "status": 200}
    assert expected.items() <= lines[alone.headers["X-Request-ID"]].items()
    assert lines[batch.headers["X-Request-ID"]]["matches"] == [match["id"]]


def test_only_a_proxy_may_choose_the_request_id(client, settings):
    def given_back(request_id):
        return client.get("/api/nowhere", headers={"X-Request-ID": request_id})["X-Request-ID"] == request_id

    assert not given_back("from-the-proxy")
    settings.PROXIES = 1
    assert given_back("from-the-proxy")
    assert not given_back('odd "text" here')


def test_no_secret_is_logged_even_from_an_exception(api, log, monkeypatch, settings):
    ada = api.sign_up("ada")
    bot = ada.new_bot("zed", webhook_url="https://bot.example/")
    match = ada.new_match("me", "open", invite_only=True)
    api.post("/keys", json={"name": PASSWORD, "password": PASSWORD})
    api.get(f"/matches/{match['id']}?invite={match['invite_token']}")
    quoted = [ada.key, bot.webhook_secret, match["invite_token"], Match.objects.get().seed]
    error = RuntimeError(f"{quoted} redis://:{'hunter' + '2'}@host\nFailing row contains (1, red-{2 + 3}).")
    monkeypatch.setattr(moves, "play", raising(error))
    failed = Client(raise_request_exception=False).post(
        f"/api/v1/matches/{match['id']}/moves",
        {"turn": 0, "action": "draw"},
        "application/json",
        headers={"Authorization": f"Bearer {ada.key}"},
    )
    (line,) = [line for line in log() if "traceback" in line]
    assert (line["request_id"], line["match"]) == (failed["X-Request-ID"], match["id"])
    assert "RuntimeError" in line["traceback"]
    assert [secret for secret in [*quoted, PASSWORD, "hunter2", "red-5"] if secret in str(log())] == []


def test_an_address_that_django_quotes_loses_its_query(db, log):
    visitor = Client(enforce_csrf_checks=True)
    visitor.post("/login", secure=True, headers={"Referer": "https://other.example/cup?page=2&code=sesame"})
    assert "https://other.example/cup?[hidden]" in str(log())
    assert "sesame" not in str(log())


def test_a_failed_task_is_logged_with_its_match_and_an_outage_only_once(transactional_db, log, monkeypatch):
    for error in (RuntimeError("odd"), OperationalError("away"), OperationalError("away")):
        monkeypatch.setattr(house_moves, "play", raising(error))
        with pytest.raises(type(error)):  # so that Celery knows of it too
            play_house("abcdefghjkmn", 7)
    fault, outage = log()
    assert (fault["task"], fault["match"], fault["level"]) == ("games.play_house", "abcdefghjkmn", "error")
    assert (outage["level"], "traceback" in outage) == ("warning", False)


@pytest.mark.parametrize("formatter", [logs.PlainFormatter(), logs.JSONFormatter()])
def test_what_a_user_typed_can_forge_no_line_and_move_no_cursor(formatter):
    line = formatter.format(logging.makeLogRecord({"msg": "a\nERROR b\x1b[2J\ud800", "levelname": "INFO", "name": "x"}))
    assert "ERROR b" in line
    assert line.isprintable()


def test_metrics_are_for_staff_and_the_token_alone(ada, staff, settings):
    assert [scrape(key).status_code for key in ("", TOKEN, "é", ada.key, staff.key)] == [401, 401, 401, 403, 200]
    settings.METRICS_TOKEN = TOKEN
    assert [scrape(key).status_code for key in ("", TOKEN[:-1], TOKEN)] == [401, 401, 200]


def test_metrics_count_by_route_and_show_what_is_overdue(ada, staff, time):
    before = scrape(staff.key)
    match = ada.move(ada.new_match("me", "house:eager", seed="01" * 32))
    ada.request("BREW", "/no-such-route")
    time.passes(200)
    after = scrape(staff.key)

    def growth(name, **labels):
        return reading(after, name, **labels) - reading(before, name, **labels)

    assert growth("requests_total", route="/api/v1/matches/<str:id>/moves", status="200") == 1
    assert growth("request_seconds_count", route="other", method="other") == 1
    assert growth("moves_total") == growth("matches", status="active") == growth("overdue", work="matches") == 1
    assert reading(after, "overdue_seconds", work="matches") == 20
    assert reading(after, "heartbeat_age_seconds", part="web") == 0
    assert reading(after, "heartbeat_age_seconds", part="worker") == float("inf")
    assert match["id"] not in after.text


def test_metrics_still_answer_while_the_database_is_away(settings, monkeypatch):
    settings.METRICS_TOKEN = TOKEN
    monkeypatch.setattr(metrics, "_live", raising(OperationalError()))
    assert "\ncardhall_database_up 0.0\n" in scrape(TOKEN).text
