import json
import logging
import threading
from contextlib import ExitStack

import pytest

from cardhall.local.loading import Bot, house_choose, load_bot
from cardhall.local.match import LocalMatch
from cardhall.online.bot_session import BotSession
from cardhall.rules import GAMES, RulesError

EAGER = load_bot("house:eager")


class FakeServer:
    """Stands in for a server: seat 0 is the caller's, and house:eager answers in the others at once."""

    def __init__(self):
        self.matches = {}
        self.requests = []
        self.changed = threading.Condition()

    def deal(self, name, slug="uno-flip", seats=2, seed=1, **options):
        with self.changed:
            players = ["ada", *["house:eager"] * (seats - 1)]
            match = LocalMatch(name, GAMES[slug], players, bytes([seed]) * 32, {"max_moves": 40, **options})
            self.matches[name] = match
            self._let_house_play(match)
            self.changed.notify_all()
        return match

    def call(self, method, route, request, timeout=None):
        with self.changed:
            self.requests.append(request)
            results = [self._move(move) for move in request.get("moves", ())]
            self.changed.notify_all()
            seen = request.get("seen", {})
            if all(result["ok"] for result in results):
                self.changed.wait_for(lambda: any(self.news(seen).values()), request.get("wait", 0))
            return {"results": results, **self.news(seen)}

    def news(self, seen):
        news = {"turns": [], "ended": []}
        for name, match in self.matches.items():
            told = match.describe(0) | ({"log": match.log_told_to(0)[seen[name] :]} if name in seen else {})
            if match.referee.over and name in seen:
                news["ended"].append(told)
            elif told["you"]["legal"] and told["seq"] > seen.get(name, 0):
                news["turns"].append(told)
        return json.loads(json.dumps(news))

    def _move(self, move):
        match, result = self.matches[move["match"]], {"match": move["match"], "ok": False}
        if move["turn"] != match.referee.turns[0]:
            again = any(entry[2:5] == (0, move["turn"], move["action"]) for entry in match.entries)
            return result | ({"ok": True} if again else {"code": "stale_turn"})
        try:
            match.move(0, move["action"])
        except RulesError as problem:
            return result | {"code": problem.code}
        self._let_house_play(match)
        return result | {"ok": True}

    def _let_house_play(self, match):
        while (seat := match.next_to_ask(range(1, len(match.players)))) is not None:
            match.ask_seat(seat, EAGER, pytest.fail)


@pytest.fixture
def fake_server():
    return FakeServer()


@pytest.fixture
def session_for():
    with ExitStack() as sessions:

        def open_session(choose=None):
            session = BotSession(Bot("ada", choose or house_choose("house:eager")), threads=4)
            sessions.callback(session.close)
            return session

        yield open_session


@pytest.fixture
def kit_log(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("cardhall"), "propagate", True)
    caplog.set_level(logging.INFO, "cardhall")
    return caplog
