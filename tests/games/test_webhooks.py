import json
import socket
import ssl
import subprocess
import threading
from contextlib import suppress
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_network

import pytest
from django.utils import timezone
from standardwebhooks import Webhook as Verifier

from common import limits
from games.models import Webhook
from games.webhooks import call, lease
from players.models import Player


def play_well(handler, told):
    moves = [{"match": m["id"], "turn": m["you"]["turn"], "action": m["you"]["legal"][-1]} for m in told["turns"]]
    handler.answer(json.dumps({"moves": moves}).encode())


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        self.server.calls.append((dict(self.headers), body))
        with suppress(OSError):
            self.server.behave(self, json.loads(body))

    def answer(self, body, status=200, **headers):
        self.send_response(status)
        for name, value in {"content-length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def hook(settings):
    settings.WEBHOOK_ALLOW = [ip_network("127.0.0.1/32")]
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.calls, server.behave, server.over = [], play_well, threading.Event()
        server.url = f"http://localhost:{server.server_port}/bot"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.over.set()
        server.shutdown()


@pytest.fixture
def bot(time, ada, hook, tasks):
    bot = ada.new_bot("zed", webhook_url=hook.url)
    tasks.run()
    return bot


def start(ada, **terms):
    return ada.new_match("zed", "house:eager", seed="01" * 32, **{"options": {"max_moves": 20}, **terms})


def told(hook):
    return [json.loads(body) for _, body in hook.calls]


def test_a_bot_that_answers_a_ping_is_online(ada, bot, hook, time, tasks):
    assert told(hook) == [{"results": [], "turns": [], "ended": []}]
    assert ada.ok("GET", "/bots/zed")["online"]
    hook.behave = lambda handler, _: handler.answer(b"", 500)
    time.passes(61)
    tasks.tick()
    assert not ada.ok("GET", "/bots/zed")["online"]


def test_calls_are_signed_and_batched_and_tell_each_entry_once(ada, bot, hook, tasks):
    first, second = start(ada), start(ada)
    tasks.run(times=2)
    for headers, body in hook.calls:
        Verifier(bot.webhook_secret).verify(body, headers)
    assert {match["id"] for match in told(hook)[1]["turns"]} == {first["id"], second["id"]}
    mentions = [m for body in told(hook) for m in body["turns"] + body["ended"] if m["id"] == first["id"]]
    assert [entry["seq"] for match in mentions for entry in match["log"]] == list(range(1, 22))
    assert mentions[-1]["result"]["ending"] == "move_limit"
    assert Webhook.objects.get().seen == {}


def test_the_clock_starts_with_the_first_call_and_a_lost_task_is_made_up_for(ada, bot, hook, time, tasks):
    match = start(ada, clock={"move_seconds": 2, "bank_seconds": 3})
    tasks.sent.clear()
    assert match["seats"][0]["deadline"] is None
    time.passes(30)
    tasks.tick()
    assert told(hook)[1]["turns"][0]["you"]["time_left_ms"] == 5000
    assert ada.match(match)["status"] == "finished"
    assert ada.all("/bots/zed/incidents") == []


def dribble(handler, _):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\n")
    while not handler.server.over.wait(0.02):
        handler.wfile.write(b"x-slow: 1\r\n")


def illegal(handler, told):
    moves = [{"match": match["id"], "turn": match["you"]["turn"], "action": "dance"} for match in told["turns"]]
    handler.answer(json.dumps({"moves": moves}).encode())


FAILURES = {
    "status 500": lambda handler, _: handler.answer(b"", 500),
    "Redirects are not followed": lambda handler, _: handler.answer(b"", 307, location=handler.server.url),
    "Not JSON": lambda handler, _: handler.answer(b"<html>"),
    "moves.0": lambda handler, _: handler.answer(b'{"moves": [1]}'),
    "longer than": lambda handler, _: handler.answer(b" " * (limits.WEBHOOK_REPLY_BYTES + 1)),
    "broke off": lambda handler, _: None,
    "No whole answer": dribble,
    "no legal move": illegal,
}


@pytest.mark.parametrize("reason", FAILURES)
def test_a_failure_is_shown_to_the_owner_and_retried(ada, bot, hook, time, tasks, monkeypatch, reason):
    hook.behave = FAILURES[reason]
    with monkeypatch.context() as impatient:
        if hook.behave is dribble:
            impatient.setattr(limits, "WEBHOOK_SECONDS", 0.2)
        match = start(ada)
        tasks.run()
    assert reason in ada.all("/bots/zed/incidents")[0]["detail"]
    hook.behave = play_well
    time.passes(1)
    tasks.tick()
    assert ada.match(match)["result"]["ending"] == "move_limit"
    assert "clock" not in {entry["by"] for entry in ada.log(match)}


def test_retries_back_off_until_the_clock_decides(ada, bot, hook, time, tasks):
    hook.behave = FAILURES["status 500"]
    match = start(ada, clock={"move_seconds": 10, "bank_seconds": 10})
    for _ in range(45):
        tasks.tick()
        time.passes(1)
    assert ada.match(match)["result"]["ending"] == "forfeit"
    assert 8 < len(hook.calls) < 25


def test_a_call_lost_with_its_worker_costs_the_bot_no_time(ada, bot, hook, time, tasks):
    hook.behave = FAILURES["status 500"]
    start(ada, clock={"move_seconds": 2, "bank_seconds": 20})
    tasks.run()
    lease = timezone.now() + timedelta(seconds=13)
    Webhook.objects.update(busy_until=lease, due_at=lease)
    time.passes(14)
    tasks.tick()
    assert told(hook)[-1]["turns"][0]["you"]["time_left_ms"] == 22_000


def test_a_clock_that_runs_out_during_a_lost_call_costs_no_move(ada, bot, hook, time, tasks):
    hook.behave = FAILURES["status 500"]
    match = start(ada, clock={"move_seconds": 2, "bank_seconds": 0})
    tasks.run()
    lease.acquire(Webhook.objects.get().pk)  # by a worker that then dies
    hook.behave = play_well
    for _ in range(5):
        time.passes(3)
        tasks.tick()
    assert ada.match(match)["status"] == "finished"
    assert "clock" not in [entry["by"] for entry in ada.log(match)]


def test_a_bot_that_is_itself_too_slow_is_still_timed_out(ada, bot, hook, tasks, time, monkeypatch):
    waited, show_alive = threading.Event(), lease.show_alive

    def answer_late(handler, told):
        waited.wait(30)
        play_well(handler, told)

    def three_seconds_pass(held):
        if not waited.is_set():
            time.passes(3)
        show_alive(held)
        waited.set()

    monkeypatch.setattr(lease, "show_alive", three_seconds_pass)
    hook.behave = answer_late
    match = start(ada, clock={"move_seconds": 1, "bank_seconds": 0})
    tasks.run()
    assert [entry["by"] for entry in ada.log(match)].count("clock") == 1


@pytest.mark.parametrize("first_back", ["the sweep", "the webhook worker"])
def test_a_lost_call_costs_no_time_however_long_the_workers_are_away(ada, bot, hook, time, tasks, first_back):
    hook.behave = FAILURES["status 500"]
    match = start(ada, clock={"move_seconds": 2, "bank_seconds": 20})
    tasks.run()
    lease = timezone.now() + timedelta(seconds=13)
    Webhook.objects.update(busy_until=lease, due_at=lease)
    time.passes(600)
    if first_back == "the sweep":
        tasks.tick()
    else:
        tasks.send("games.call_webhook", (Webhook.objects.get().pk,), None)
        tasks.run()
    assert told(hook)[-1]["turns"][0]["you"]["time_left_ms"] == 22_000
    assert "clock" not in [entry["by"] for entry in ada.log(match)]


def test_an_address_is_checked_after_resolving_at_each_call(ada, bot, hook, tasks, settings):
    settings.WEBHOOK_ALLOW = []
    hook.calls.clear()
    start(ada)
    tasks.run()
    assert hook.calls == []
    assert "not a public address" in ada.all("/bots/zed/incidents")[0]["detail"]


def test_a_stored_public_http_webhook_is_sent_no_cards_and_its_owner_is_told(ada, bot, tasks, monkeypatch):
    Player.objects.filter(name="zed").update(webhook_url="http://bot.example/")
    monkeypatch.setattr(call, "_post_to", lambda *_: pytest.fail("It was called."))
    resolve, public = socket.getaddrinfo, [(socket.AF_INET, socket.SOCK_STREAM, 6, "", ("93.184.216.34", 0))]
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda host, *a, **k: public if host == "bot.example" else resolve(host, *a, **k)
    )
    start(ada)
    tasks.run()
    assert "Use an https:// address" in ada.all("/bots/zed/incidents")[0]["detail"]


def test_removing_the_webhook_starts_the_clocks_that_waited_for_a_call(ada, bot):
    match = start(ada)
    ada.ok("PATCH", "/bots/zed", {"webhook_url": None})
    assert ada.match(match)["seats"][0]["deadline"] is not None
    assert not Webhook.objects.exists()


def test_a_late_worker_leaves_its_successors_lease_alone(ada, bot, hook, time):
    player_id = Webhook.objects.get().pk
    late, _ = lease.acquire(player_id)
    time.passes(14)
    successor, interrupted = lease.acquire(player_id)
    late.seen = {"stale": 1}
    lease.release(late)
    assert interrupted
    assert Webhook.objects.values_list("busy_until", "seen").get() == (successor.busy_until, {})
    assert lease.acquire(player_id)[0] is None


def test_a_silent_first_address_leaves_time_for_the_next(hook, settings, monkeypatch):
    settings.WEBHOOK_ALLOW = [ip_network("127.0.0.0/8")]
    silent_address = ("127.0.0.2", hook.server_port)
    found = [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (host, 0)) for host in ("127.0.0.2", "127.0.0.1")]
    # A listener whose backlog is full drops new connections without a word.
    with socket.create_server(silent_address, backlog=0), socket.create_connection(silent_address):
        resolve = socket.getaddrinfo
        monkeypatch.setattr(
            socket, "getaddrinfo", lambda host, *a, **k: found if host == "localhost" else resolve(host, *a, **k)
        )
        assert json.loads(call.call(hook.url, "whsec_c2VjcmV0", b'{"turns": []}')) == {"moves": []}


@pytest.fixture
def certificate(tmp_path):
    """A self-signed one for `localhost`, with its key."""
    path = tmp_path / "localhost.pem"
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", tmp_path / "key.pem"]
    name = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    subprocess.run(["openssl", "req", "-x509", *key, *name, "-out", path], check=True, capture_output=True)
    call._tls.cache_clear()
    yield path
    call._tls.cache_clear()


@pytest.mark.parametrize(
    ("host", "trusted", "plays"), [("localhost", True, True), ("localhost", False, False), ("127.0.0.1", True, False)]
)
def test_https_needs_a_trusted_certificate_for_the_name(
    ada, hook, tasks, certificate, monkeypatch, host, trusted, plays
):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, certificate.with_name("key.pem"))
    hook.get_request = lambda: (context.wrap_socket((accepted := hook.socket.accept())[0], True), accepted[1])
    if trusted:
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    ada.new_bot("zed", webhook_url=f"https://{host}:{hook.server_port}/bot")
    match = start(ada)
    tasks.run()
    assert (ada.match(match)["status"] == "finished") == plays == bool(hook.calls)
    assert plays or "CERTIFICATE_VERIFY_FAILED" in ada.all("/bots/zed/incidents")[0]["detail"]
