"""The language-model example, against a stand-in for the model's server."""

import json
import re
import runpy
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from cardhall.bots.match import BotMatch
from cardhall.rules import GAMES
from tests.support.servers import ROOT


class StandIn(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.asked.append(asked)
        if (body := self.server.reply(asked["messages"][1]["content"])) is not None:
            self.send_response(200)
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


def says(words):
    return json.dumps({"choices": [{"message": {"content": words}}]})


@pytest.fixture
def model(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        for name, value in {"LLM_URL": f"http://127.0.0.1:{server.server_port}/v1", "LLM_MODEL": "m"}.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        server.choose = runpy.run_path(ROOT / "examples/llm_bot.py")["choose"]
        yield server
        server.shutdown()


def test_it_plays_what_the_model_reads_from_the_text_and_skips_forced_moves(model):
    model.reply = lambda text: says(f"Hmm.\n`{re.findall(r'^- (.+?): [A-Z]', text, re.MULTILINE)[0].upper()}`.")
    match, choices = BotMatch(GAMES["uno"], 2, bytes(32), {"stacking": "same", "max_moves": 12}), 0
    while (seat := match.next_to_ask()) is not None:
        turn = match.turn(seat)
        choices += len(turn.legal) > 1
        assert match.move(seat, model.choose(turn)).action == turn.legal[0]
    assert 0 < len(model.asked) == choices < 12
    assert "House rule: Stacking" in model.asked[0]["messages"][0]["content"]


@pytest.mark.parametrize("reply", [says("I fold."), says(None), "<html>", "[]", "{}", None, "silence"])
def test_it_survives_a_slow_or_nonsensical_answer(model, reply):
    released = threading.Event()
    model.reply = lambda _: (released.wait() and None) if reply == "silence" else reply
    match = BotMatch(GAMES["uno"], 2, bytes(32), {})
    turn = match.turn(match.next_to_ask())
    turn.time_left = 0.2 if reply == "silence" else None
    assert model.choose(turn) in turn.legal
    released.set()
    assert turn._note
