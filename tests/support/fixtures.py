"""Fixtures for the whole suite."""

import threading
from collections import OrderedDict, deque
from datetime import timedelta

import pytest
import time_machine
from django.db.models.signals import post_migrate
from django.utils import timezone

from .clients import Api
from .servers import serve


class Tasks:
    """The messages that would have gone to the broker. Nothing runs until a test says so."""

    def __init__(self):
        self.sent = deque()

    def send(self, task, args, queue):
        self.sent.append((task, args, queue))

    def run(self, times=1):
        """Run tasks, and those that they send, until none is left; each one `times` times."""
        from config.celery import app

        app.loader.import_default_modules()
        while self.sent:
            task, args, _ = self.sent.popleft()
            for _ in range(times):
                app.tasks[task].run(*args)

    def tick(self):
        """What beat does each second, and all that follows from it."""
        self.send("runtime.sweep", (), None)
        self.run()


class Time:
    """Time that stands still until it is moved."""

    def __init__(self, traveller):
        self._traveller = traveller

    def passes(self, seconds):
        """With the web tier up throughout."""
        from common import uptime
        from common.models import Heartbeat

        uptime.server_clock.record_heartbeat()
        self.passes_while_down(seconds)
        Heartbeat.objects.filter(name=Heartbeat.WEB).update(at=timezone.now())

    def passes_while_down(self, seconds):
        self._traveller.shift(timedelta(seconds=seconds))


def as_another_process(call):
    """Without this process's memory of what it has saved and announced."""
    from games.services import sessions
    from games.storage import recent

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sessions, "announced", deque())
        patch.setattr(recent, "_saved", OrderedDict())
        return call()


@pytest.fixture(scope="session", autouse=True)
def _requests_have_ended():
    """The test client's requests run one by one, so each may change a kept match in place, as it would in a lane."""
    from common.grouping.lanes import this_thread

    this_thread.group_ended = threading.Event()
    this_thread.group_ended.set()


@pytest.fixture(scope="session", autouse=True)
def _empty_tables_by_deleting():
    """PostgreSQL's TRUNCATE makes new files for every table and index, which takes longer than most tests."""
    from django.db.backends.postgresql.operations import DatabaseOperations

    def sql_flush(self, style, tables, **_):
        return [f"DELETE FROM {self.quote_name(table)};" for table in tables]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(DatabaseOperations, "sql_flush", sql_flush)
        yield


@pytest.fixture(scope="session", autouse=True)
def _make_no_permissions():
    """Django would write its permissions again after each test that empties the tables, and we use none of them."""
    assert post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")


@pytest.fixture
def tasks(monkeypatch):
    from common import enqueue

    tasks = Tasks()
    monkeypatch.setattr(enqueue, "_send", tasks.send)
    return tasks


@pytest.fixture
def time():
    with time_machine.travel(timezone.now().replace(microsecond=0), tick=False) as traveller:
        yield Time(traveller)


@pytest.fixture
def api(transactional_db, tasks, monkeypatch):
    """A stranger's client on an empty database in this process, with real commits."""
    from common import rates, uptime

    monkeypatch.setattr(uptime.server_clock, "_last", None)
    monkeypatch.setattr(uptime.server_clock, "_stall", None)
    monkeypatch.setattr(rates, "_local", {})
    return Api()


@pytest.fixture
def ada(api):
    return api.sign_up("ada")


@pytest.fixture
def bob(api):
    return api.sign_up("bob")


@pytest.fixture
def staff(api):
    from players.models import Player

    client = api.sign_up("steward")
    Player.objects.filter(name="steward").update(is_staff=True, is_superuser=True)
    return client


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One real `cardhall serve` for the tests that need not kill it. Give players names with `unique`."""
    settings = {"CARDHALL_RATE_LIMITS": "off", "CARDHALL_WEBHOOK_ALLOW": "127.0.0.1/32"}
    with serve(
        tmp_path_factory.mktemp("server"), DJANGO_SETTINGS_MODULE="tests.server_settings", **settings
    ) as running:
        yield running
