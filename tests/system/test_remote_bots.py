"""Bots as their authors run them: real processes, against a real server."""

import itertools
import json
import threading
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from cardhall.verify import verify
from tests.support.clients import problem
from tests.support.servers import CARDHALL, Process, clean_environment, free_port, unique, wait_for

pytestmark = pytest.mark.slow

SHORT = {"max_moves": 16}
QUICK = "def choose(turn):\n    return turn.legal[-1]"
SLOW = "import time\ndef choose(turn):\n    time.sleep(60)"
# It stops at its fourth turn until there is a file `go`, and goes wrong unless it is told all that has happened.
PAUSING = """
import os, time
def choose(turn):
    turn.notes.setdefault("events", []).extend(turn.events)
    assert [entry["seq"] for entry in turn.log] == list(range(1, len(turn.log) + 1))
    assert turn.notes["events"] == [event for entry in turn.log for event in entry["events"]]
    if turn.number == 3 and not os.path.exists("go"):
        print("paused", flush=True)
        time.sleep(60)
    return turn.legal[-1]
"""


class Author:
    """A person with bots. Everything that it starts ends with the test."""

    def __init__(self, server, folder, started):
        self.server, self.api, self._folder, self._started = server, server.person(), folder, started

    def run(self, source, webhook=False, via=None):
        """Register a bot and start `cardhall run`. Gives its client and its process."""
        port = free_port()
        bot = self.api.new_bot(unique("bot"), **({"webhook_url": f"http://127.0.0.1:{port}/"} if webhook else {}))
        (self._folder / f"{bot.name}.py").write_text(source)
        command = [*CARDHALL, "run", f"{bot.name}.py", "--server", via or self.server.url, "--key", bot.key]
        if webhook:
            command += ["--webhook", "--port", port, "--secret", bot.webhook_secret]
        env = clean_environment(CARDHALL_CONFIG=str(self._folder))
        return bot, self._started.enter_context(Process(command, env, self._folder / f"{bot.name}.log", self._folder))

    def listen(self, answer):
        """A server of our own on loopback. `answer(request, body)` gives a status and a body, or None to hang up."""

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                if reply := answer(self, self.rfile.read(int(self.headers.get("Content-Length", 0)))):
                    with suppress(OSError):
                        self.send_response(reply[0])
                        self.send_header("Retry-After", "0")
                        self.end_headers()
                        self.wfile.write(reply[1])

            do_GET = do_POST

            def log_message(self, *_):
                pass

        listener = self._started.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=listener.serve_forever, args=(0.01,)).start()
        self._started.callback(listener.shutdown)
        return f"http://127.0.0.1:{listener.server_address[1]}"

    def wait_until_online(self, *bots):
        wait_for(lambda: all(self.api.ok("GET", f"/bots/{bot.name}")["online"] for bot in bots), what="bots online")

    def finished(self, match):
        """The verified export, once there is one."""
        wait_for(lambda: self.api.match(match)["status"] == "finished", what="the end of the match")
        export = self.api.ok("GET", f"/matches/{match['id']}/export")
        verify(export)
        return export

    def incidents(self, bot):
        return [incident["kind"] for incident in self.api.all(f"/bots/{bot.name}/incidents")]


@pytest.fixture
def author(server, tmp_path):
    with ExitStack() as started:
        yield Author(server, tmp_path, started)


def timeouts(export):
    return [entry for entry in export["log"] if entry["by"] == "clock"]


def test_a_dial_out_bot_and_a_webhook_bot_finish_a_tournament_with_no_timeout(author):
    bots, processes = zip(author.run(QUICK), author.run(QUICK, webhook=True), strict=True)
    author.wait_until_online(*bots)
    entrants = [bot.name for bot in bots] + ["house:eager"]
    setup = {"name": "Cup", "game": "uno-flip", "format": "round_robin", "entrants": entrants, "options": SHORT}
    cup = author.api.ok("POST", "/tournaments", setup | {"matches_per_pairing": 2})["id"]
    author.api.ok("POST", f"/tournaments/{cup}/start")
    wait_for(lambda: author.api.ok("GET", f"/tournaments/{cup}")["status"] == "finished", what="the tournament")

    exports = [author.finished(match) for match in author.api.all("/matches", tournament=cup)]
    assert [timeouts(export) for export in exports] == [[]] * 6
    assert [row["played"] for row in author.api.all(f"/tournaments/{cup}/standings")] == [4, 4, 4]
    wait_for(lambda: all(process.output.count(") in match ") == 4 for process in processes), what="news of each end")


def test_a_bot_killed_and_restarted_in_mid_match_carries_on_with_its_whole_log(author, tmp_path):
    bots, processes = zip(author.run(PAUSING), author.run(PAUSING, webhook=True), strict=True)
    matches = [author.api.new_match(bot.name, "house:eager", options={"max_moves": 30}) for bot in bots]
    for process in processes:
        wait_for(lambda process=process: "paused" in process.output, what="the fourth turn")
        process.kill()
    assert [bot.match(match)["you"]["turn"] for bot, match in zip(bots, matches, strict=True)] == [3, 3]

    (tmp_path / "go").touch()
    for process in processes:
        process.start()
    assert [timeouts(author.finished(match)) for match in matches] == [[], []]
    assert not any("mistake" in process.log.read_text() for process in processes)


def test_only_a_webhook_bot_or_its_owner_can_have_it_called_at_once(author):
    calls = []
    bot = author.api.new_bot(
        unique("hook"), webhook_url=author.listen(lambda *call: calls.append(call) or (200, b"{}"))
    )
    author.wait_until_online(bot)
    assert bot.post(f"/bots/{bot.name}/ping").status_code == 204
    wait_for(lambda: len(calls) == 2, seconds=30, what="a call well before the one that is due in a minute")
    problem(author.server.person().post(f"/bots/{bot.name}/ping"), 403, "forbidden")
    problem(author.api.post(f"/bots/{author.api.new_bot(unique('dialler')).name}/ping"), 409, "conflict")


def test_a_runner_outlasts_outages_rate_limits_and_lost_replies(author):
    fates, faults = itertools.cycle(["down", "ok", "429", "ok", "lost", "ok", "502", "ok", "cut", "ok"]), set()

    def flaky_proxy(request, body):
        faults.add(fate := next(fates))
        if fate in ("down", "429", "502"):
            return None if fate == "down" else (int(fate), b"<h1>Not now</h1>")
        headers = {"Authorization": request.headers["Authorization"]}
        with suppress(httpx.TransportError):
            reply = author.api.request(request.command, author.server.url + request.path, content=body, headers=headers)
            return None if fate == "lost" else (reply.status_code, reply.content[: 20 if fate == "cut" else None])
        return None

    bot, process = author.run(QUICK, via=author.listen(flaky_proxy))
    export = author.finished(author.api.new_match(bot.name, "house:eager", options=SHORT))
    wait_for(lambda: f") in match {export['id']}" in process.output, what="news of the end")
    assert len(faults) == 6
    assert timeouts(export) == author.incidents(bot) == []


def test_bots_that_are_silent_slow_or_talk_nonsense_lose_by_the_clock_and_delay_no_one(author):
    called, hang_up = threading.Event(), threading.Event()

    def never_answer(request, body):
        if not json.loads(body)["turns"]:
            return 200, b'{"moves": []}'
        called.set()
        hang_up.wait(60)
        return None

    def cheat(request, body):
        moves = [{"match": m["id"], "turn": m["you"]["turn"], "action": "win"} for m in json.loads(body)["turns"]]
        return 200, json.dumps({"moves": moves}).encode()

    hooks = (never_answer, cheat, lambda *_: (200, b"\xff<html>"))
    silent, cheater, babbler = (author.api.new_bot(unique("bad"), webhook_url=author.listen(hook)) for hook in hooks)
    absent, (slow, slow_process) = author.api.new_bot(unique("absent")), author.run(SLOW)
    good = [author.run(QUICK)[0], author.run(QUICK, webhook=True)[0]]
    author.wait_until_online(slow, *good)

    try:
        bad, clock = (silent, cheater, babbler, absent, slow), {"move_seconds": 0.1, "bank_seconds": 3}
        lost = [author.api.new_match(bot.name, "house:eager", clock=clock) for bot in bad]
        assert called.wait(30)
        others = author.api.new_match(*(bot.name for bot in good), options={"max_moves": 6})
        assert timeouts(author.finished(others)) == []
        # That match was played from start to end while the server still waited on the silent webhook.
        assert "webhook" not in author.incidents(silent)
    finally:
        hang_up.set()

    for bot, match in zip(bad, lost, strict=True):
        export = author.finished(match)
        assert (export["result"]["ending"], export["result"]["ranks"]) == ("forfeit", [2, 1])
        assert {"timeout", "forfeit"} <= set(author.incidents(bot))
    assert "illegal_action" in author.incidents(cheater)
    assert "webhook" in author.incidents(babbler)
    wait_for(lambda: "the clock forfeited our seat" in slow_process.output, what="word of the forfeit")


def test_a_stream_cut_and_resumed_misses_and_repeats_nothing(author):
    match, heard, cuts = author.api.new_match("me", "house:eager", options={"max_moves": 30}), [], 0

    def listen_and_cut():
        """Read up to two entries, and hang up with more on the way."""
        headers = {"Last-Event-ID": str(heard[-1]["seq"])} if heard else {}
        with author.api.stream("GET", f"/matches/{match['id']}/stream", headers=headers) as stream:
            data = (json.loads(line.removeprefix("data: ")) for line in stream.iter_lines() if line.startswith("data"))
            heard.extend(itertools.islice(itertools.takewhile(lambda event: "events" in event, data), 2))
            return stream.status_code

    while listen_and_cut() == 200:
        cuts += 1
        if (match := author.api.match(match))["you"]["legal"]:
            author.api.move(match)
    assert cuts >= 15
    assert [(entry["seq"], entry["action"]) for entry in heard] == [
        (entry["seq"], entry["action"]) for entry in author.finished(match)["log"]
    ]
