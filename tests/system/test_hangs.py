"""A part that hangs is treated like one that died: a prompt 503, and no one's clock is charged."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import httpx
import psycopg
import pytest

from common.database import timeouts
from common.database.postgresql.connection import Connection
from tests.support.clients import problem
from tests.support.servers import answers, wait_for
from tests.support.witnesses import Patient

CLOCK = {"move_seconds": 2, "bank_seconds": 6}
PAST_THE_CLOCK = 9
# Far longer than our timeouts, for a busy machine. What hangs stays hung until the answer has come.
PROMPTLY = 15


def clocked_match(player, *others):
    return player.new_match("me", *others or ["house:eager"], clock=CLOCK, seed="01" * 32)


def send_move(player, match):
    return player.post(f"/matches/{match['id']}/moves", json={"turn": 0, "action": "draw"}, timeout=PROMPTLY)


def refused_until(deadline, player, match):
    """Retry the move, as the 503 says, until the clock would have run out."""
    while time.monotonic() < deadline:
        refused = send_move(player, match)
        problem(refused, 503, "busy")
        time.sleep(int(refused.headers["Retry-After"]))


def assert_not_charged(player, match):
    player = Patient.like(player)
    seat = player.move(match, "draw")["seats"][0]
    assert [entry["by"] for entry in player.log(match) if entry["kind"] == "move"] == ["player"]
    assert seat["bank_ms"] == CLOCK["bank_seconds"] * 1000


@contextmanager
def holding(cluster, statement, *values):
    with psycopg.connect(cluster.postgres.url) as db:
        db.execute(statement, values)
        yield


def test_while_postgresql_hangs_a_crowd_gets_503_and_no_clock_runs(cluster):
    ada = cluster.person()
    match, began = clocked_match(ada), time.monotonic()
    with cluster.postgres.frozen(), ThreadPoolExecutor(40) as pool:
        for refused in pool.map(lambda n: send_move(cluster.via(n % 2, ada), match), range(40)):
            problem(refused, 503, "busy")
        problem(httpx.get(f"{cluster.urls[1]}/healthz", trust_env=False, timeout=PROMPTLY), 503, "busy")
        refused_until(began + PAST_THE_CLOCK, ada, match)
    assert_not_charged(ada, match)
    cluster.wait_until_ready()


def test_psycopg_alone_waits_for_a_hung_postgresql_whatever_its_options(cluster, monkeypatch):
    """This is why we wrap its wait loop, and so pin its version."""
    monkeypatch.setattr(timeouts, "current", timeouts.WEB._replace(statement=1))
    keepalives = {"keepalives_idle": 1, "keepalives_interval": 1, "keepalives_count": 1, "tcp_user_timeout": 1000}
    plain = psycopg.connect(cluster.postgres.url, options="-c statement_timeout=1s", **keepalives)
    ours = Connection.connect(cluster.postgres.url)
    with closing(plain), closing(ours), ThreadPoolExecutor() as pool, cluster.postgres.frozen():
        waiting = pool.submit(plain.execute, "SELECT 1")
        with pytest.raises(psycopg.OperationalError, match="did not answer within 3 seconds"):
            ours.execute("SELECT 1")
        assert not waiting.done()
    cluster.wait_until_ready()


def test_a_match_that_someone_keeps_locked_gets_503_and_its_clock_is_given_back(cluster):
    ada = cluster.person()
    match, began = clocked_match(ada), time.monotonic()
    with holding(cluster, "SELECT 1 FROM games_match WHERE id = %s FOR UPDATE", match["id"]):
        refused_until(began + PAST_THE_CLOCK, ada, match)
        assert answers(f"{cluster.urls[0]}/healthz")
    assert_not_charged(ada, match)


def test_a_locked_heartbeat_hangs_no_request(cluster):
    ada = cluster.person()
    with holding(cluster, "SELECT 1 FROM common_heartbeat WHERE name = 'web' FOR UPDATE"):
        for url in cluster.urls:
            wait_for(lambda url=url: httpx.get(f"{url}/healthz", trust_env=False, timeout=PROMPTLY).status_code == 503)
    cluster.wait_until_ready()
    assert send_move(ada, clocked_match(ada)).status_code == 200


def test_a_web_process_that_hangs_in_a_move_loses_its_lock_and_costs_no_time(cluster):
    ada = cluster.person()
    match, began = clocked_match(ada), time.monotonic()
    waiting = "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
    with ThreadPoolExecutor() as pool, psycopg.connect(cluster.postgres.url) as db:
        db.execute("SELECT 1 FROM games_match WHERE id = %s FOR UPDATE", [match["id"]])
        path, move = f"/matches/{match['id']}/moves", {"turn": 0, "action": "draw"}
        cut_off = pool.submit(ada.post, path, json=move, timeout=120)
        with psycopg.connect(cluster.postgres.url, autocommit=True) as watcher:
            wait_for(lambda: watcher.execute(waiting).fetchone()[0], what="the move to queue for the lock")
        with cluster.parts["web-0"].frozen():
            db.commit()  # the lock passes to the process that hangs
            time.sleep(max(0, began + PAST_THE_CLOCK - time.monotonic()))  # its client knows nothing yet
            assert_not_charged(cluster.via(1, ada), match)
        problem(cut_off.result(), 503, "busy")
    cluster.wait_until_ready()


def test_while_redis_hangs_play_goes_on_across_web_processes(cluster):
    ada, bob = cluster.person(), cluster.via(1, cluster.person())
    match = ada.new_match("me", bob.name, seed="01" * 32)
    bob.ok("POST", f"/matches/{match['id']}/join")
    with cluster.redis.frozen(), ThreadPoolExecutor() as pool:
        assert "broker" in httpx.get(f"{cluster.urls[0]}/readyz", trust_env=False, timeout=PROMPTLY).text
        match = ada.match(match)
        waiter = pool.submit(bob.match, match, after=match["seq"], wait=30)
        ada.move(match, "draw")
        assert waiter.result(PROMPTLY)["seq"] > match["seq"]
        # Each of these queues a task. Had each waited for Redis, they would take minutes.
        terms = {"options": {"max_moves": 2}, "seed": "01" * 32}
        making = pool.submit(lambda: [ada.new_match("house:searcher", "me", **terms) for _ in range(30)])
        last = making.result(2 * PROMPTLY)[-1]
    wait_for(lambda: ada.match(last)["seq"] > last["seq"], 120, "the sweep to send the lost task")
    cluster.wait_until_ready()


def test_a_worker_that_hangs_is_named_by_every_web_process(cluster):
    with cluster.parts["bulk"].frozen():
        for url in cluster.urls:
            wait_for(lambda url=url: "queues: bulk." in httpx.get(f"{url}/readyz", trust_env=False).text)
    cluster.wait_until_ready()
