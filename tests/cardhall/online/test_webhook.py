import json
import threading
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from http.client import HTTPConnection
from types import SimpleNamespace

import pytest
from standardwebhooks import Webhook

from cardhall.errors import KitError
from cardhall.online import webhook
from cardhall.online.webhook import MAX_BODY_BYTES, WebhookServer

SECRET = "whsec_c2VjcmV0IHNlY3JldCBzZWNyZXQh"


@pytest.fixture
def listen():
    with ExitStack() as servers:

        def start(session, client=None):
            server = servers.enter_context(WebhookServer("127.0.0.1", 0, SECRET, session, client))
            threading.Thread(target=server.serve_forever, args=(0.01,)).start()
            servers.callback(server.shutdown)
            return server.server_address[1]

        yield start


def call(port, data, secret=SECRET, age=timedelta(), **extra):
    body, at = json.dumps(data), datetime.now(UTC) - age
    signature = Webhook(secret).sign("id", at, body)
    headers = {"webhook-id": "id", "webhook-timestamp": str(int(at.timestamp())), "webhook-signature": signature}
    connection = HTTPConnection("127.0.0.1", port, timeout=20)
    try:
        connection.request("POST", "/", body, headers | extra)
        response = connection.getresponse()
        return response.status, json.load(response)
    finally:
        connection.close()


def test_a_ping_gets_no_moves(listen, session_for):
    assert call(listen(session_for()), {"results": [], "turns": [], "ended": []}) == (200, {"moves": []})


def test_a_call_sent_twice_gets_one_answer_from_one_thought(listen, session_for, fake_server):
    fake_server.deal("m")
    turns = []
    port = listen(session_for(lambda turn: turns.append(turn) or turn.legal[0]))
    first = call(port, fake_server.news({"m": 0}))
    assert first == (200, {"moves": [{"match": "m", "turn": 0, "action": turns[0].legal[0]}]})
    assert call(port, fake_server.news({"m": 0})) == first
    assert len(turns) == 1


def test_a_call_that_is_not_the_servers_never_reaches_the_bot(listen, session_for, fake_server):
    fake_server.deal("m")
    turns, news = [], fake_server.news({"m": 0})
    port = listen(session_for(turns.append))
    assert call(port, news, secret="whsec_b3RoZXI=")[0] == 401
    assert call(port, news, age=timedelta(hours=1))[0] == 401
    assert call(port, {}, **{"Content-Length": str(MAX_BODY_BYTES + 1)})[0] == 413
    assert call(port, {"turns": [1]})[0] == call(port, [])[0] == 400
    assert turns == []


@pytest.mark.parametrize("has_key", [True, False])
def test_after_a_restart_the_missing_log_is_fetched_or_else_done_without(
    listen, session_for, fake_server, kit_log, has_key
):
    match, turns = fake_server.deal("m"), []
    for turn in range(3):
        fake_server.call(
            "POST", "/play", {"moves": [{"match": "m", "turn": turn, "action": match.referee.legal(0)[-1]}]}
        )
    client = SimpleNamespace(pages=lambda route, after: match.log_told_to(0)[after:]) if has_key else None
    port = listen(session_for(lambda turn: turns.append(turn) or turn.legal[0]), client)
    assert call(port, fake_server.news({"m": 2}))[1]["moves"]
    assert turns[0].log == match.log_told_to(0)[0 if has_key else 2 :]
    assert ("is missing from turn.log" in kit_log.text) != has_key


def test_a_slow_thought_misses_one_answer_and_goes_with_the_next(listen, session_for, fake_server, monkeypatch):
    monkeypatch.setattr(webhook, "_MAX_HOLD_SECONDS", 0.05)
    fake_server.deal("slow", "flip")
    fake_server.deal("quick")
    go_on = threading.Event()
    port = listen(session_for(lambda turn: (turn.game != "flip" or go_on.wait(20)) and turn.legal[0]))
    assert [move["match"] for move in call(port, fake_server.news({"slow": 0, "quick": 0}))[1]["moves"]] == ["quick"]
    go_on.set()
    assert [move["match"] for move in call(port, fake_server.news({"slow": 0, "quick": 999}))[1]["moves"]] == ["slow"]


def test_a_bad_secret_or_a_taken_port_gets_a_clear_message(listen, session_for):
    session = session_for()
    with pytest.raises(KitError, match="starts with whsec_"):
        WebhookServer("127.0.0.1", 0, "whsec_", session, None)
    with pytest.raises(KitError, match="another --port"):
        WebhookServer("127.0.0.1", listen(session), SECRET, session, None)


def test_a_note_goes_beside_its_action(listen, session_for, fake_server):
    fake_server.deal("m")
    port = listen(session_for(lambda turn: turn.note("why not") or turn.legal[0]))
    assert [move["note"] for move in call(port, fake_server.news({"m": 0}))[1]["moves"]] == ["why not"]
