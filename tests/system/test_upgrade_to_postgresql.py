"""Moving to PostgreSQL, and the backups of docs/backups.md, by the commands that the page gives."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import httpx
import psycopg
import pytest

from tests.support.clients import Api
from tests.support.postgres import Postgres, program
from tests.support.releases import RELEASES, key_of, unpack
from tests.support.servers import CARDHALL, ROOT, Server, clean_environment, fresh_database, manage

pytestmark = pytest.mark.deployment

PAGE = (ROOT / "docs" / "backups.md").read_text()


def documented(start):
    """The one line of the page that starts so."""
    (line,) = re.findall(rf"^{re.escape(start)}.*$", PAGE, re.MULTILINE)
    return line


def shell(line, env, cwd):
    path = f"{Path(CARDHALL[0]).parent}:{Path(program('pg_dump')).parent}:{os.environ['PATH']}"
    done = subprocess.run(line, shell=True, env=env | {"PATH": path}, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def refusal(env, *arguments):
    done = subprocess.run([*CARDHALL, "manage", *arguments], env=env, capture_output=True, text=True)
    assert done.returncode == 1, done.stdout
    assert "Traceback" not in done.stderr
    return done.stderr


def everything(env):
    return sorted(manage(env, "dumpdata", "--all", "--format", "jsonl").splitlines())


@pytest.fixture(scope="module")
def postgres(tmp_path_factory):
    with Postgres(tmp_path_factory.mktemp("postgres"), user="cardhall") as cluster:
        yield cluster


@pytest.fixture
def target(postgres):
    with fresh_database(postgres.url) as url:
        yield url


@pytest.fixture
def old(tmp_path, request):
    """The environment of a server on SQLite that has some history."""
    unpack(getattr(request, "param", RELEASES[-1]), tmp_path / "data")
    env = clean_environment(CARDHALL_DATA=str(tmp_path / "data"))
    manage(env, "migrate")
    return env


@pytest.mark.parametrize("old", RELEASES, ids=lambda release: release.name, indirect=True)
def test_all_is_copied_to_postgresql_and_play_goes_on_there(old, target, tmp_path):
    new = old | {"DATABASE_URL": target}
    shell(documented("cardhall manage copy_from_sqlite"), new, tmp_path)

    before = everything(old)
    assert {"games.logrow", "games.logpack", "ratings.ledgerrow"} < {json.loads(row)["model"] for row in before}
    assert everything(new) == before
    assert "is not empty" in refusal(new, "copy_from_sqlite")

    with Server(tmp_path, {"CARDHALL_DATA": old["CARDHALL_DATA"], "DATABASE_URL": target}) as server:
        ada = Api(server.url, "ada", key_of("ada"))
        for match in ada.all("/matches", status="active", player="ada"):
            assert ada.play_out(ada.match(match))["status"] == "finished"
        server.person().new_match("me", "house:eager")  # new rows, whose ids come from the sequences
        assert "All is in order" in server.manage("audit")
        assert "traceback" not in server.output.lower()


def test_a_copy_that_fails_half_way_leaves_no_row(old, target):
    new = old | {"DATABASE_URL": target}
    with closing(sqlite3.connect(Path(old["CARDHALL_DATA"], "cardhall.sqlite3"), isolation_level=None)) as db:
        db.execute("UPDATE games_logrow SET at = 'teatime' WHERE id = (SELECT max(id) FROM games_logrow)")
        assert "Nothing was copied" in refusal(new, "copy_from_sqlite")
        db.execute("DELETE FROM django_migrations WHERE app = 'sessions'")
        assert "behind this release" in refusal(new, "copy_from_sqlite")
    with psycopg.connect(target) as db:
        assert db.execute("SELECT count(*) FROM games_match").fetchone() == (0,)


def test_a_running_sqlite_server_is_backed_up_and_restored_but_not_moved(old, target, tmp_path):
    with Server(tmp_path, {"CARDHALL_DATA": old["CARDHALL_DATA"]}) as server:
        ada = Api(server.url, "ada", key_of("ada"))
        match = ada.move(ada.new_match("me", "house:eager", seed="01" * 32))
        shell(documented("cardhall manage backup"), old, tmp_path)
        assert "already in use" in refusal(old | {"DATABASE_URL": target}, "copy_from_sqlite")
    assert (tmp_path / "cardhall-backup.sqlite3").stat().st_mode & 0o777 == 0o600
    shutil.rmtree(old["CARDHALL_DATA"])

    shell(documented("install -D"), old, tmp_path)
    with Server(tmp_path, {"CARDHALL_DATA": old["CARDHALL_DATA"]}) as server:
        ada = Api(server.url, "ada", key_of("ada"))
        assert ada.move(ada.match(match))["you"]["turn"] == 2
        assert "All is in order" in server.manage("audit")


def test_postgresql_is_backed_up_and_restored(old, postgres, tmp_path):
    def in_the_container(start):
        line = documented(f"docker compose exec -T postgres {start}").removeprefix("docker compose exec -T postgres ")
        shell(line, clean_environment(PGHOST="127.0.0.1", PGPORT=str(postgres.port)), tmp_path)

    new = old | {"DATABASE_URL": str(httpx.URL(postgres.url).copy_with(path="/cardhall"))}
    in_the_container("createdb")
    manage(new, "copy_from_sqlite")
    before = everything(new)
    in_the_container("pg_dump")
    for step in ("dropdb", "createdb", "pg_restore"):
        in_the_container(step)
    assert everything(new) == before
    assert "All is in order" in manage(new, "audit")
