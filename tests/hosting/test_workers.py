"""Several workers: each match stays with one, and another takes over when that one hangs or dies."""

import os
from contextlib import suppress

import psycopg
import pytest

from games.models import Match
from hosting.services import holding, moves
from tests.support.cluster import start_cluster
from tests.support.hosting import host, host_on_server
from tests.support.servers import wait_for

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

REBUILT = "rebuilt from the log"
TERMS = {"seed": "01" * 32, "options": {"max_moves": 24}}
# Its notes show whether it was asked each of its turns exactly once.
COUNTER = """
turns = 0
def choose(turn):
    global turns
    turns += turn.due
    if turn.due:
        print(turns)
        return turn.legal[-1]
"""


def test_turns_go_to_the_worker_that_holds_the_match_until_it_loses_one(ada, tasks, time, settings):
    host(ada, tasks, "zed")
    settings.WORKER_QUEUE = "hosted.first"
    match = ada.new_match("zed", "me", **TERMS)
    assert [queue for *_, queue in tasks.sent] == ["hosted"]
    while not tasks.sent or Match.objects.get().worker == "":
        tasks.run()
        ada.move(ada.match(match))
    assert [queue for *_, queue in tasks.sent] == ["hosted.first"]

    settings.WORKER_QUEUE, seq = "hosted.second", Match.objects.get().seq
    tasks.run()
    assert Match.objects.get().seq == seq
    time.passes(4)
    tasks.tick()
    assert Match.objects.filter(seq__gt=seq, worker="hosted.second", worker_tries=0).exists()


def test_a_worker_that_has_run_out_takes_up_matches_that_wait_in_anothers_queue(ada, tasks, time, settings):
    host(ada, tasks, "zed")
    settings.WORKER_QUEUE = "bulk_hosted.idle"
    own, waiting, begun = (ada.new_match("zed", "house:eager", **TERMS)["id"] for _ in range(3))
    of_house_bots = ada.new_match("house:random", "house:eager", **TERMS)["id"]
    Match.objects.filter(pk=begun).update(worker="bulk_hosted.busy")
    while len(tasks.sent) > 1:
        tasks.sent.pop()  # another worker took this message
    tasks.run()
    statuses = dict(Match.objects.values_list("id", "status"))
    assert statuses == {own: "finished", waiting: "finished", begun: "active", of_house_bots: "active"}


@pytest.mark.parametrize(("failure", "ending"), [(SystemExit, "void"), (moves.SandboxUnavailable, "active")])
def test_a_match_that_kills_every_worker_is_void_but_one_that_must_wait_is_not(
    ada, tasks, time, settings, monkeypatch, failure, ending
):
    def fail(self):
        raise failure("")

    host(ada, tasks, "zed")
    match = ada.new_match("zed", "house:eager", **TERMS)
    tasks.sent.clear()
    monkeypatch.setattr(moves._Slice, "play", fail)
    for number in range(holding.MOST_TRIES + 1):
        assert ada.match(match)["status"] == "active"
        settings.WORKER_QUEUE = f"bulk_hosted.{number}"
        time.passes(11)
        ada.match(match)  # which finds the task lost, as the sweep would
        with suppress(failure):
            moves.play_slice(match["id"])
    assert (ada.match(match)["status"], ada.all("/bots/zed/incidents")) == (ending, [])


@pytest.mark.skipif(not os.environ.get("REDIS_URL"), reason="It runs with the suite on PostgreSQL and Redis.")
def test_two_workers_of_each_kind_share_the_matches_and_stand_in_for_each_other(tmp_path):
    names = ["hosted", "hosted-2", "bulk_hosted", "bulk_hosted-2"]
    with start_cluster(tmp_path, ["main", "beat", *names], CARDHALL_LOG_LEVEL="info") as cluster:
        ada, db = cluster.person(), psycopg.connect(cluster.postgres.url, autocommit=True)
        host_on_server(ada, "zed", COUNTER)

        def holders():
            return {row[0] for row in db.execute("SELECT worker FROM games_match WHERE worker <> ''")}

        def play_two():
            ada.new_match("zed", "house:eager", **TERMS)
            return ada.play_out(ada.new_match("zed", "me", **TERMS))

        wait_for(lambda: play_two() and len(holders()) == 4, 300, "every worker to take a match")
        assert not [name for name in names if REBUILT in cluster.parts[name].output]

        first, second = cluster.parts["hosted"], cluster.parts["hosted-2"]

        def after_a_move_of_each(match):
            moved = ada.match(match)["seq"] + 2
            while (match := ada.match(match, after=match["seq"], wait=0.2))["seq"] < moved or not match["you"]["legal"]:
                match = ada.move(match) if match["you"]["legal"] else match
            return match

        with second.frozen():
            match = after_a_move_of_each(ada.new_match("zed", "me", **TERMS))
        with first.frozen():  # as when it is starved
            match = after_a_move_of_each(after_a_move_of_each(match))
        second.kill()  # so the first, which wakes with a task that is out of date, must take the match back
        ada.play_out(match)
        assert REBUILT in second.output

        wait_for(lambda: not ada.all("/matches", status="active"), 120)
        for match in ada.all("/matches"):
            own = [entry for entry in ada.log(match) if entry["seat"] == 0]
            notes = [note["note"] for note in ada.all(f"/matches/{match['id']}/notes")]
            assert {entry["by"] for entry in own} == {"player"}
            assert notes == [str(number + 1) for number in range(len(own))]
        assert ada.all("/bots/zed/incidents") == []
        db.close()
