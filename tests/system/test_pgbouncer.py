"""Through PgBouncer in transaction mode, each transaction may run in a session that another client has just used."""

import os
import tempfile
from contextlib import ExitStack, contextmanager

import psycopg
import pytest

from tests.support.clients import problem
from tests.support.cluster import start_cluster
from tests.support.postgres import Postgres, as_nobody, program
from tests.support.servers import Process, free_port, wait_for

pytestmark = pytest.mark.deployment

CONFIG = """
[databases]
postgres = host=127.0.0.1 port={postgres} user=postgres
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 4
server_round_robin = 1
"""


@contextmanager
def pgbouncer(folder, postgres):
    port = free_port()
    with tempfile.NamedTemporaryFile("w", dir="/tmp", suffix=".ini") as file:
        file.write(CONFIG.format(postgres=postgres.port, port=port))
        file.flush()
        os.chmod(file.name, 0o644)
        with Process([*as_nobody(), program("pgbouncer"), file.name], None, folder / "pgbouncer.log", "/") as process:
            wait_for(lambda: "process up" in process.output, what="PgBouncer")
            yield f"postgresql://postgres@127.0.0.1:{port}/postgres"


def test_matches_a_tournament_and_the_audit_pass_through_pgbouncer(tmp_path):
    with ExitStack() as stack:
        postgres = stack.enter_context(Postgres(tmp_path))
        url = stack.enter_context(pgbouncer(tmp_path, postgres))
        cluster = stack.enter_context(start_cluster(tmp_path, postgres=postgres, DATABASE_URL=url))
        ada = cluster.person()
        terms = {"game": "flip", "format": "round_robin", "entrants": ["house:eager", "house:random"]}
        cup = ada.ok("POST", "/tournaments", {"name": "Cup", **terms})["id"]
        ada.ok("POST", f"/tournaments/{cup}/start")

        match = ada.play_out(ada.new_match("me", "house:tactician", options={"target_score": 100}))
        assert match["result"]["ending"] == "won"
        assert cluster.via(1, ada).ok("GET", f"/matches/{match['id']}/export")["log"][-1]["seq"] == match["seq"]
        wait_for(lambda: ada.ok("GET", f"/tournaments/{cup}")["status"] == "finished", what="the tournament")
        assert "All is in order" in cluster.manage("audit")
        assert [line for part in cluster.parts.values() for line in part.output.splitlines() if "error" in line] == []

        held = ada.new_match("me", "house:eager", seed="01" * 32)
        with psycopg.connect(url) as db:
            assert db.execute("SHOW lock_timeout").fetchone() == ("0",)  # ours are not left in the shared sessions
            db.execute("SELECT 1 FROM games_match WHERE id = %s FOR UPDATE", [held["id"]])
            problem(ada.post(f"/matches/{held['id']}/moves", json={"turn": 0, "action": "draw"}), 503, "busy")
        assert "lock timeout" in cluster.parts["web-0"].output
