"""Requests that queue together share their queries and one commit, and each still stands or fails alone."""

import json
import threading

import pytest
from django.db import OperationalError, connection, transaction

from common import uptime
from common.grouping import pauses
from games import audit
from games.play.session import MatchSession
from games.services import sessions
from runtime.logs import JSONFormatter
from tests.support.clients import Api, problem

SEED = "01" * 32


def together(*calls):
    """What each call gave or raised, in the order in which they finished."""
    outcomes = {}

    def run(index):
        try:
            outcomes[index] = calls[index]()
        except Exception as error:
            outcomes[index] = error

    pauses.run_together(run, range(len(calls)), lambda: None)
    return outcomes


def move(client, match, action="draw", turn=0):
    return lambda: client.post(f"/matches/{match['id']}/moves", json={"turn": turn, "action": action})


def play(client, match):
    return lambda: client.ok("POST", "/play", {"moves": [{"match": match["id"], "turn": 0, "action": "draw"}]})


def moves_of(client, match):
    return [entry["action"] for entry in client.log(match) if entry["by"] == "player"]


@pytest.fixture
def tables(ada, time):
    """Six bots, each to move in a match of its own."""
    bots = [ada.new_bot(f"bot{number}") for number in range(6)]
    return [(bot, bot.new_match("me", "house:eager", seed=SEED)) for bot in bots]


@pytest.mark.parametrize("send", [move, play])
def test_four_requests_take_no_more_queries_than_two(tables, send):
    uptime.in_request()
    counts = []
    for group in (tables[:2], tables[2:]):
        sent = []
        with connection.execute_wrapper(lambda run, *query, sent=sent: sent.append(query[0]) or run(*query)):
            together(*(send(bot, match) for bot, match in group))
        counts.append(len(sent))
    assert 4 <= counts[1] == counts[0]
    assert [moves_of(bot, match) for bot, match in tables] == [["draw"]] * 6


def test_each_gets_its_own_answer_and_its_own_hand(api, tables):
    (good, at_good), (wrong, at_wrong), (late, at_late), (stranger, _), (lost, _), (twice, at_twice) = tables
    answers = together(
        move(good, at_good),
        move(wrong, at_wrong, "challenge"),
        move(late, at_late, turn=3),
        move(stranger, at_good),
        move(lost, {"id": "nosuchmatch0"}),
        move(Api(key="ch_wrong"), at_good),
        move(twice, at_twice),
        move(twice, at_twice),
        lambda: api.match(at_good),
    )
    assert answers[0].json() == good.match(at_good)
    problem(answers[1], 422, "illegal_action")
    problem(answers[2], 409, "stale_turn")
    problem(answers[3], 403, "forbidden")
    problem(answers[4], 404, "not_found")
    problem(answers[5], 401, "not_authenticated")
    assert answers[6].json() == answers[7].json() == twice.match(at_twice)
    assert answers[8]["view"]["hand"] is None
    assert [moves_of(bot, match) for bot, match in tables] == [["draw"], [], [], [], [], ["draw"]]
    assert list(audit.problems()) == []


def test_a_fault_in_one_request_fails_no_other_and_is_logged(tables, monkeypatch, caplog):
    caplog.handler.setFormatter(JSONFormatter())
    broken, real_move = tables[1][1]["id"], MatchSession.move

    def fail_after_moving(session, *arguments):
        real_move(session, *arguments)
        if session.match.id == broken:
            raise RuntimeError("A fault of ours.")

    monkeypatch.setattr(MatchSession, "move", fail_after_moving)
    with monkeypatch.context() as patched:  # Django's test client would raise one request's exception in the others
        patched.setattr("django.test.client.Client.check_exception", lambda *_: None)
        answers = together(*(move(bot, match) for bot, match in tables[:3]))
    assert [answers[index].status_code for index in range(3)] == [200, 500, 200]
    assert [moves_of(bot, match) for bot, match in tables[:3]] == [["draw"], [], ["draw"]]
    shared = json.loads(next(line for line in caplog.text.splitlines() if "A shared commit failed" in line))
    assert sorted(shared["request_ids"]) == sorted(answer.headers["x-request-id"] for answer in answers.values())


def test_no_move_is_acknowledged_when_the_shared_commit_fails(tables, monkeypatch):
    def refuse():
        raise OperationalError("disk I/O error")

    uptime.in_request()
    with monkeypatch.context() as patched:
        patched.setattr(type(transaction.get_connection()), "commit", lambda _: refuse())
        answers = together(*(move(bot, match) for bot, match in tables))
    for answer in answers.values():
        problem(answer, 503, "busy")
    assert [moves_of(bot, match) for bot, match in tables] == [[]] * 6


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one lock for all matches.")
def test_a_match_that_is_locked_elsewhere_holds_up_only_its_own_request(tables):
    locked, others_done, order = threading.Event(), threading.Event(), []

    def hold():
        with sessions.lock([tables[0][1]["id"]], uptime.in_worker()):
            locked.set()
            order.append(others_done.wait(30))
        connection.close()

    def then_release(call):
        answer = call()
        others_done.set()
        return answer

    holder = threading.Thread(target=hold)
    holder.start()
    locked.wait(30)
    answers = together(move(*tables[0]), move(*tables[1]), lambda: then_release(move(*tables[2])))
    holder.join()
    assert order == [True]
    assert [(index, answer.status_code) for index, answer in answers.items()] == [(1, 200), (2, 200), (0, 200)]


def test_a_request_inside_a_transaction_is_never_paused(api):
    sizes = []

    @pauses.pause_point
    def count(arguments):
        sizes.append(len(arguments))
        return arguments

    answers = together(lambda: count(1), transaction.atomic(lambda: count(2)), lambda: count(3))
    assert (list(answers.values()), sizes) == ([2, 1, 3], [1, 2])
