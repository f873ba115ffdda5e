import os
import sys
from contextlib import ExitStack
from datetime import UTC, datetime

import psycopg
import pytest

from tests.support.servers import Process, backing_services, clean_environment, manage, wait_for

pytestmark = pytest.mark.slow
HOUSE = ["house:random", "house:eager", "house:tactician"]

# Runs a Celery role or a command as usual, but for sending each message twice.
TWICE = """
import runpy, sys
from celery import Celery
send = Celery.send_task
Celery.send_task = lambda *args, **kwargs: [send(*args, **kwargs) for _ in range(2)][0]
sys.argv.pop(0)
runpy.run_module(sys.argv[0], run_name="__main__")
"""
CREATE = f"""
from players.models import Player
from tournaments.services import tournaments

admin = Player.objects.get(name="admin")
made = tournaments.create(admin, "Cup", "flip", "round_robin", entrants={HOUSE}, matches_per_pairing=40)
tournaments.start(admin, made.pk)
"""
AUDIT = "from tournaments import audit; print(list(audit.problems()))"


def test_a_tournament_that_starts_by_the_clock_is_played_and_rated_by_the_real_workers(server):
    person = server.person()
    terms = {"name": "Cup", "game": "flip", "format": "swiss", "entrants": HOUSE}
    made = person.ok("POST", "/tournaments", terms | {"starts_at": datetime.now(UTC).isoformat()})
    wait_for(lambda: person.ok("GET", f"/tournaments/{made['id']}")["status"] == "finished")
    matches = person.all("/matches", tournament=made["id"])
    assert len(matches) == 4
    for match in matches:
        one, other = person.all("/ratings/ledger", match=match["id"])
        score = 0.5 if one["rank"] == other["rank"] else one["rank"] == 1
        expected = 1 / (1 + 10 ** ((other["before"] - one["before"]) / 400))
        assert one["after"] == pytest.approx(one["before"] + one["k"] * (score - expected))
    wait_for(lambda: all(row["strength"] for row in person.all("/ratings", game="flip")), what="strengths")


@pytest.mark.skipif(
    not (os.environ.get("DATABASE_URL", "").startswith("postgres") and os.environ.get("REDIS_URL")),
    reason="needs PostgreSQL and Redis: set DATABASE_URL and REDIS_URL",
)
def test_each_pairing_is_played_once_though_tasks_come_twice_and_a_worker_is_killed(tmp_path):
    with backing_services(tmp_path) as services, ExitStack() as stack:
        env = clean_environment(**services)

        def celery(name, *role):
            command = [sys.executable, "-c", TWICE, "config.worker", *role]
            return stack.enter_context(Process(command, env, tmp_path / f"{name}.log"))

        def ask(query):
            return db.execute(query).fetchone()[0]

        manage(env, "bootstrap", "--migrate", "--no-league")
        db = stack.enter_context(psycopg.connect(services["DATABASE_URL"], autocommit=True))
        workers = [celery(name, "main", "--queues", "celery,house,bulk", "--hostname", name) for name in "ab"]
        celery("beat", "beat")
        manage(env, "shell", "-c", CREATE)
        wait_for(lambda: ask("SELECT done FROM tournaments_tournament"), what="the first results")
        workers[0].kill()
        assert ask("SELECT status FROM tournaments_tournament") == "running"
        wait_for(lambda: ask("SELECT status FROM tournaments_tournament") == "finished", 120, "the tournament's end")

        assert ask("SELECT count(*) FROM games_match") == 120
        assert ask("SELECT count(DISTINCT match_id) FROM tournaments_pairing WHERE status = 'played'") == 120
        assert ask("SELECT count(*) FROM tournaments_ledgerrow") == 240
        assert manage(env, "shell", "--no-imports", "-c", AUDIT) == "[]\n"
        assert "Traceback" not in workers[1].output
