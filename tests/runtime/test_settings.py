import re
import runpy
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from common.database import pool, timeouts
from runtime import environment
from runtime.data_folder import locked
from tests.support.servers import CARDHALL, ROOT, clean_environment, free_port, manage

WRONG = [
    ("EMAIL_URL", "mail.example.org"),
    ("EMAIL_URL", "smtp://ada:hunter2@mail.example.org"),
    ("EMAIL_URL", "smtp+tls://ada:ab/hunter2@mail.example.org"),
    ("CARDHALL_OIDC_URL", "http://login.example.org"),
    ("CARDHALL_OIDC_URL", "https://login.example.org"),  # without its client
    ("CARDHALL_SIGN_UP", "oidc"),  # without a provider
    ("CARDHALL_DEBUG", "maybe"),
    ("CARDHALL_HOSTS", "https://cards.example.org"),
    ("CARDHALL_HOSTS", "cards.example.org:8000"),
    ("CARDHALL_LADDER_CPU", "101"),
    ("CARDHALL_LOG_FORMAT", "xml"),
    ("CARDHALL_LOG_LEVEL", "loud"),
    ("CARDHALL_METRICS_TOKEN", "hunter2"),
    ("CARDHALL_PROXIES", "-1"),
    ("CARDHALL_SECRET_KEY", "hunter2"),
    ("CARDHALL_URL", "cards.example.org"),
    ("CARDHALL_URL", "https://example.org/cards"),
    ("CARDHALL_URL", "https://example.org:many"),
    ("CARDHALL_WEBHOOK_ALLOW", "the office"),
    ("CARDHALL_WEB_THREADS", "0"),
    ("DATABASE_URL", "mysql://ada:hunter2@db/cards"),
    ("DATABASE_URL", "postgresql://ada:hunter2@db"),
    ("DATABASE_URL", "postgresql://ada:hunter2/cards"),
    ("REDIS_URL", "redis://:hunter2@cache:many/0"),
    ("DATABASE_URL", "postgresql://ada:ab@cd/hunter2@127.0.0.1:5432/cards"),
    ("DATABASE_URL", "postgresql://ada:ab@cd/ef?hunter2@127.0.0.1:5432/cards"),
    ("DATABASE_URL", "postgresql://ada:12/ab#hunter2@127.0.0.1/cards"),
    ("REDIS_URL", "redis://:ab@cd/hunter2@127.0.0.1:6379/0"),
    ("REDIS_URL", "redis://:ab@cd?hunter2@127.0.0.1:6379/0"),
    ("REDIS_URL", "redis://:ab@cd#hunter2@127.0.0.1:6379/0"),
    ("REDIS_URL", "cache:6379"),
    ("REDIS_URL", "redis://:x?hunter2@cache/0"),
]


@pytest.fixture
def load(monkeypatch, tmp_path):
    """The settings that an environment gives."""

    def load(**variables):
        with monkeypatch.context() as patch:
            patch.setattr("os.environ", {"CARDHALL_DATA": str(tmp_path), **variables})
            for name, value in runpy.run_path(environment.__file__).items():
                if name.isupper() and name != "NAMES":
                    patch.setattr(environment, name, value)
            parts = [
                runpy.run_path(ROOT / f"config/settings/{part}.py", run_name="config.settings.part")
                for part in ("base", "logs", "security", "storage", "accounts")
            ]
            return {name: value for part in parts for name, value in part.items() if name.isupper()}

    return load


@pytest.mark.parametrize(("name", "value"), WRONG)
def test_a_wrong_setting_is_named_and_its_password_is_not(load, name, value):
    with pytest.raises(SystemExit, match=f"The setting {name} is wrong") as stopped:
        load(**{name: value})
    assert "hunter2" not in str(stopped.value)


@pytest.mark.parametrize(
    ("name", "url", "option"),
    [
        ("DATABASE_URL", "postgresql://db/cards", "conn_max_age=600"),
        ("DATABASE_URL", "postgresql://db/cards", "pool=true"),
        ("DATABASE_URL", "postgresql://db/cards", "atomic_requests=true"),
        ("DATABASE_URL", "postgresql://db/cards", "pgbouncer=true"),
        ("DATABASE_URL", "postgresql://db/cards", "connect_timeout=soon"),
        ("DATABASE_URL", "sqlite:////tmp/cards", "sslmode=require"),
        ("REDIS_URL", "redis://cache/0", "health_check_interval=30"),
        ("REDIS_URL", "redis://cache/0", "ssl_cert_reqs=required"),
        ("REDIS_URL", "rediss://cache/0", "health_check_interval=30"),
        ("REDIS_URL", "rediss://cache/0", "ssl_cert_reqs=maybe"),
        ("REDIS_URL", "rediss://cache/0", "ssl_ca_certs=/no/such/file"),
    ],
)
def test_an_option_that_would_not_work_is_refused_by_name(load, name, url, option):
    with pytest.raises(SystemExit, match=f"{name} is wrong.* {option.partition('=')[0]}"):
        load(**{name: f"{url}?{option}"})


@pytest.mark.parametrize(("typed", "password"), [("ab%40cd%2Fef%3F%23", "ab@cd/ef?#"), ("ab@cd", "ab@cd")])
def test_a_password_may_hold_any_character(load, typed, password):
    database = load(DATABASE_URL=f"postgresql://ada:{typed}@127.0.0.1:5432/cards")["DATABASES"]["default"]
    assert (database["PASSWORD"], database["HOST"], database["NAME"]) == (password, "127.0.0.1", "cards")


def test_a_value_that_libpq_refuses_is_named_at_the_start(tmp_path):
    url = f"postgresql://127.0.0.1:{free_port()}/cards?sslmode=yes"
    env = clean_environment(CARDHALL_DATA=str(tmp_path), DATABASE_URL=url)
    command = [sys.executable, "manage.py", "bootstrap"]
    stopped = subprocess.run(command, env=env, cwd=ROOT, capture_output=True, text=True)
    assert re.search(r'invalid .?sslmode.? value: "yes".*Check DATABASE_URL', stopped.stderr, re.S)


def test_the_options_of_libpq_reach_it(load):
    database = load(DATABASE_URL="postgresql://db/cards?sslmode=verify-full&application_name=cards")["DATABASES"]
    assert {"sslmode": "verify-full", "application_name": "cards"}.items() <= database["default"]["OPTIONS"].items()


def test_a_setting_can_be_kept_in_a_file(load, tmp_path):
    (tmp_path / "token").write_text("sixteen characters\n")
    assert load(CARDHALL_METRICS_TOKEN_FILE=str(tmp_path / "token"))["METRICS_TOKEN"] == "sixteen characters"
    with pytest.raises(SystemExit, match=r"DATABASE_URL is wrong.*nowhere"):
        load(DATABASE_URL_FILE=str(tmp_path / "nowhere"))


def test_sqlite_flushes_each_commit_to_the_drive_itself(load, tmp_path):
    with closing(sqlite3.connect(tmp_path / "db")) as db:
        db.executescript(load()["DATABASES"]["default"]["OPTIONS"]["init_command"])
        assert [db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("synchronous", "fullfsync")] == [2, 1]


def test_a_misspelt_setting_is_pointed_out_but_not_those_of_the_command_line(monkeypatch):
    theirs = ["CARDHALL_KEY", "CARDHALL_SERVER", "CARDHALL_WEBHOOK_SECRET", "CARDHALL_PASSWORD", "CARDHALL_CONFIG"]
    monkeypatch.setattr("os.environ", dict.fromkeys(["CARDHALL_SIGNUP", "CARDHALL_HOST", *theirs], "off"))
    assert environment.misspelt() == {"CARDHALL_SIGNUP": "CARDHALL_SIGN_UP", "CARDHALL_HOST": "CARDHALL_HOSTS"}


def test_a_redis_that_does_not_answer_is_named_at_the_start(settings):
    settings.REDIS_URL = f"redis://127.0.0.1:{free_port()}/0"
    with pytest.raises(CommandError, match="Check REDIS_URL"):
        call_command("bootstrap")


def test_the_page_of_settings_lists_them_all():
    page = (ROOT / "docs/settings.md").read_text()
    assert set(re.findall(r"^\| `(\w+)`", page, re.MULTILINE)) == environment.NAMES


def test_by_default_debug_is_off_and_the_key_is_made_once_and_kept_private(load, tmp_path):
    first, file = load(), tmp_path / "secret-key"
    assert (first["DEBUG"], first["PROXIES"], file.stat().st_mode & 0o777) == (False, 0, 0o600)
    file.chmod(0o644)
    assert load()["SECRET_KEY"] == first["SECRET_KEY"] != load(CARDHALL_DATA=str(tmp_path / "other"))["SECRET_KEY"]
    assert file.stat().st_mode & 0o777 == 0o600
    file.write_text("")
    with pytest.raises(SystemExit, match="secret-key is damaged"):
        load()


def test_behind_tls_one_setting_leaves_the_deployment_checks_clean(tmp_path):
    env = clean_environment(CARDHALL_DATA=str(tmp_path), CARDHALL_URL="https://cards.example.org")
    assert "no issues (1 silenced)" in manage(env, "check", "--deploy", "--fail-level", "WARNING")


def test_behind_tls_plain_http_is_redirected_but_for_probes(db, load, settings):
    given = load(CARDHALL_URL=" HTTPS://Cards.Example.org:443/ ")
    assert (given["CSRF_TRUSTED_ORIGINS"], given["PROXIES"]) == (["https://cards.example.org"], 1)
    for name, value in given.items():
        if name.startswith("SECURE_") or name == "ALLOWED_HOSTS":
            setattr(settings, name, value)

    def get(path, host, scheme="http"):
        return Client().get(path, headers={"Host": host, "X-Forwarded-Proto": scheme})

    assert get("/api/v1/games", "cards.example.org")["Location"] == "https://cards.example.org/api/v1/games"
    hsts = get("/api/v1/games", "cards.example.org", "https")["Strict-Transport-Security"]
    assert hsts == "max-age=31536000; includeSubDomains"
    assert get("/api/v1/games", "other.example.org", "https").status_code == 400
    assert get("/healthz", "10.1.2.3:8000").status_code == 200


def test_a_second_serve_on_a_data_folder_is_told_who_has_it(tmp_path):
    with locked(tmp_path, "the first"):
        env = clean_environment(CARDHALL_DATA=str(tmp_path))
        second = subprocess.run([*CARDHALL, "serve", "--port", "0"], env=env, capture_output=True, text=True)
    assert (second.returncode, second.stdout) == (1, "")
    assert second.stderr.startswith(f"The data folder {tmp_path} is already in use by the first.")


def test_the_launcher_shares_the_apps_with_its_children_but_no_thread_connection_or_view(tmp_path):
    code = """if True:
        import sys, psutil
        from config import launcher
        from django.db import connection

        launcher.preload()
        assert "hosting.tasks" in sys.modules and "config.urls" not in sys.modules
        assert (psutil.Process().num_threads(), connection.connection) == (1, None)
    """
    subprocess.run(
        [sys.executable, "-c", code], env=clean_environment(CARDHALL_DATA=str(tmp_path)), cwd=ROOT, check=True
    )


def test_a_file_in_the_working_directory_does_not_stand_in_for_an_app(tmp_path):
    (tmp_path / "ratings.py").write_text("raise SystemExit('a stray file')")
    command = [sys.executable, "-P", "-c", "from config import launcher; launcher.preload()"]
    subprocess.run(command, env=clean_environment(CARDHALL_DATA=str(tmp_path)), cwd=tmp_path, check=True)


@pytest.mark.parametrize(("variables", "size"), [({}, 7), ({"CARDHALL_DATABASE_POOL": "2"}, 2)])
def test_only_a_process_with_threads_has_a_pool_and_the_setting_gives_its_size(load, monkeypatch, variables, size):
    given = load(DATABASE_URL="postgresql://db/cards", **variables)
    database = given["DATABASES"]["default"]
    assert "pool" not in database["OPTIONS"]
    monkeypatch.setattr(pool, "settings", SimpleNamespace(**given))
    pool.use(7)
    assert (database["OPTIONS"]["pool"]["max_size"], database["CONN_MAX_AGE"]) == (size, 0)


@pytest.mark.parametrize(("query", "seconds"), [("", 5), ("?timeout=9", 9)])
def test_a_web_process_waits_for_sqlite_briefly_unless_the_address_says_otherwise(load, monkeypatch, query, seconds):
    given = load(DATABASE_URL=f"sqlite:////tmp/cards{query}")
    monkeypatch.setattr(timeouts, "settings", SimpleNamespace(**given))
    monkeypatch.setattr(timeouts, "current", None)
    timeouts.use(timeouts.WEB)
    assert given["DATABASES"]["default"]["OPTIONS"]["timeout"] == seconds


def test_sessions_that_have_expired_are_cleared(db, tasks):
    for days in (-1, 1):
        Session.objects.create(session_key=f"in {days} days", expire_date=timezone.now() + timedelta(days=days))
    tasks.send("runtime.clean_up", (), None)
    tasks.run()
    assert Session.objects.get().session_key == "in 1 days"


def test_a_backup_overwrites_nothing_and_a_copy_needs_its_source(db, tmp_path):
    (kept := tmp_path / "kept").write_text("precious")
    with pytest.raises(CommandError, match=r"exists already|pg_dump"):
        call_command("backup", kept)
    with pytest.raises(CommandError, match=r"Set DATABASE_URL|There is no database"):
        call_command("copy_from_sqlite", tmp_path / "nothing")
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(kept, "precious")]
