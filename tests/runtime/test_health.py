"""/healthz, /readyz and the tasks that feed them."""

import errno
import logging
import sqlite3
from types import SimpleNamespace

import pytest
from celery import Celery
from django.db import OperationalError

from common import health, uptime
from common.database import outage, timeouts
from config.celery import app
from games.services import maintenance, webhook_schedule
from runtime import base_task, logs, scheduler
from runtime import health as probes
from runtime.roles import QUEUES
from tests.support.clients import problem
from tournaments.services import schedules


@pytest.fixture
def all_report(api, time, monkeypatch):
    """Sends each periodic message through its queue, as beat and the workers would."""
    app.loader.import_default_modules()
    monkeypatch.setattr(probes, "_broker_problems", list)

    def all_report(but=()):
        monkeypatch.setattr(base_task, "_heartbeat_due", {})
        health.record("scheduler")
        for entry in app.conf.beat_schedule.values():
            queue = app.amqp.router.route(dict(entry["options"]), entry["task"])["queue"].name
            if queue not in but:
                app.tasks[entry["task"]].apply(routing_key=queue)

    all_report()
    return all_report


def complaint(client, path="/readyz"):
    return problem(client.get(path), 503, "busy")["detail"]


@pytest.mark.parametrize("queue", QUEUES)
def test_a_queue_that_stands_still_is_named(client, all_report, time, queue):
    assert client.get("/readyz").status_code == 200
    time.passes(16)
    all_report(but=[queue])
    assert complaint(client) == f"No worker has finished a task lately from these queues: {queue}."
    assert client.get("/healthz").status_code == 200


def test_a_full_disk_is_named(client, all_report, monkeypatch):
    monkeypatch.setattr(health.shutil, "disk_usage", lambda _: SimpleNamespace(free=4096))
    assert complaint(client) == "The disk that holds the data folder is full."


def test_a_database_that_takes_no_writes_is_not_healthy(client, all_report, time):
    time.passes_while_down(2)
    with pytest.raises(OperationalError), outage.probe():
        raise OperationalError from sqlite3.OperationalError("attempt to write a readonly database")
    try:
        assert "database" in complaint(client, "/healthz")
    finally:
        with outage.probe():
            uptime.server_clock.record_heartbeat()
    assert client.get("/healthz").status_code == 200


def test_a_step_of_the_wall_clock_is_reported_and_hides_no_dead_worker(client, all_report, time):
    uptime.server_clock.record_heartbeat()
    time.passes_while_down(-3600)
    assert complaint(client) == "The wall clock has just stepped back, or the machines' clocks disagree."
    time.passes(16)
    all_report(but=["bulk"])
    assert complaint(client).endswith("these queues: bulk.")
    all_report()
    assert client.get("/readyz").status_code == 200


def test_a_failing_step_stops_no_other_and_is_reported(client, all_report, time, monkeypatch):
    ran = []
    with monkeypatch.context() as patch:
        patch.setattr(maintenance, "sweep", lambda: 1 / 0)
        patch.setattr(webhook_schedule, "sweep", lambda: ran.append("its own app's next step"))
        patch.setattr(schedules, "sweep", lambda: ran.append("another app's"))
        assert app.tasks["runtime.sweep"].apply().failed()
    assert ran == ["its own app's next step", "another app's"]
    assert complaint(client) == "The task runtime.sweep is failing. The worker's log says why."
    time.passes(16)
    all_report()
    assert client.get("/readyz").status_code == 200


def test_the_scheduler_ticks_on_whatever_the_wall_clock_does(db, time, monkeypatch):
    sent, slept, steps = [], [], [0, -3600, 0, 7200]

    def sleep(seconds):
        slept.append(seconds)
        time.passes_while_down(steps.pop(0))

    monkeypatch.setattr(scheduler, "time", SimpleNamespace(monotonic=lambda: 1000.0 + sum(slept), sleep=sleep))
    monkeypatch.setattr(scheduler, "_is_empty", lambda *_: True)
    monkeypatch.setattr(timeouts, "use", lambda _: None)
    monkeypatch.setattr(app, "send_task", lambda task, **_: sent.append(task))
    with pytest.raises(IndexError):  # the steps have run out
        scheduler.run(app)
    assert (sent.count("runtime.sweep"), sent.count("runtime.clean_up"), sum(slept)) == (5, 1, 5)


def test_heartbeat_tasks_do_not_pile_up_in_a_queue_that_has_no_worker(db, tmp_path):
    sender = Celery(set_as_current=False)
    sender.conf.update(
        broker_url="filesystem://localhost",
        broker_transport="runtime.file_broker:Transport",
        broker_transport_options={"data_folder_in": str(tmp_path)},
        beat_schedule=app.conf.beat_schedule,
    )
    for second in range(16):
        scheduler.tick(sender, second)
    assert len(list(tmp_path.glob("hosted/*.msg"))) == 1


def test_the_scheduler_says_once_that_it_cannot_send(db, monkeypatch, caplog):
    def no_room(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(scheduler, "_is_empty", lambda *_: True)
    monkeypatch.setattr(app, "send_task", no_room)
    monkeypatch.setattr(caplog.handler, "filters", [logs.Repeats()])
    for second in range(5):
        scheduler.tick(app, second)
    assert [(record.levelno, record.exc_info) for record in caplog.records] == [(logging.WARNING, None)]
    assert "No space left" in caplog.text
