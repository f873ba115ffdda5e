import csv
import io
import json
import re

import pytest

from tests.support.servers import unique

pytestmark = pytest.mark.slow


@pytest.fixture
def teacher(cardhall, server):
    person = server.person("teacher")
    cardhall("login", "--key", person.key, "--server", server.url)
    return person


def test_a_private_tournament_is_made_entered_by_link_edited_and_given_a_final(cardhall, server, teacher):
    name, student = unique("Term"), server.person("student")
    bot = student.new_bot(unique("bot"))
    terms = ("--private", "--code", "7 b", "--max-entries-per-owner", 1, "--description", "Hello", "-o", "max_moves=4")
    said = cardhall("host", name, "house:eager", "house:random", *terms, "--deadline", "2100-01-01 18:00Z").out
    link, path = re.search(r"http\S+(/tournaments/\w+)\S+", said).group(0, 1)
    cardhall("standings", name, "--key", student.key, status=1)
    cardhall("enter", link, bot.name, "--key", student.key)
    assert student.name in cardhall("entrants", name, "--key", student.key).out

    before = teacher.ok("GET", path)
    cardhall("edit", name, "--deadline", "2100-02-01T18:00+01:00", "--clear", "description", "-o", "target_score=1")
    changed = {"entries_close_at": "2100-02-01T17:00:00Z", "description": None}
    assert teacher.ok("GET", path) == before | changed | {"options": before["options"] | {"target_score": 1}}
    assert "2027-03-01 18:00" in cardhall("edit", name, "--deadline", "friday", status=1).err
    assert "--top" in cardhall("host", "Final", "--qualify", name, status=1).err
    assert "hosted-only" in cardhall("collect", name, status=1).err
    cardhall("withdraw", name, bot.name)

    final = ("--format", "knockout", "--qualify", name, "--top", 2, "-o", "max_moves=4")
    made = json.loads(cardhall("host", unique("Final"), *final, "--json").out)
    cardhall("start", name)
    rows = list(csv.DictReader(io.StringIO(cardhall("standings", made["id"], "--wait", "--csv").out)))
    assert sorted(row["player"] for row in rows) == ["house:eager", "house:random"]
    assert made["private"]


def test_a_schedule_is_made_edited_run_and_deleted(cardhall, teacher):
    name = unique("Club")
    cardhall("host", name, "house:eager", "house:random", "--cron", "0 0 29 2 *", "--private", "-o", "max_moves=4")
    changed = json.loads(cardhall("edit", name, "--schedule", "-n", 3, "--timezone", "europe/paris", "--json").out)
    assert (changed["timezone"], changed["tournament"]["options"]["max_moves"]) == ("Europe/Paris", 4)
    assert "is paused" in cardhall("pause", name).out
    assert re.search(r"runs next at \d{4}-\d\d-\d\d \d\d:\d\d UTC", cardhall("resume", name).out)
    run = re.search(r"standings (\w+)", cardhall("start", name, "--schedule").out)[1]
    cardhall("standings", run, "--wait")
    assert [row["played"] for row in json.loads(cardhall("standings", name, "--schedule", "--json").out)] == [3, 3]
    assert "house:eager" in cardhall("standings", name, "--schedule").out
    cardhall("cancel", name, "--schedule")
    assert name not in cardhall("schedules").out


def test_a_key_that_no_longer_works_still_reads_what_is_public(cardhall, teacher):
    name = unique("Open")
    cardhall("host", name)
    assert name in cardhall("tournaments", "--key", "ch_revoked").out


def test_host_edit_and_challenge_take_a_clock(cardhall, teacher):
    def clock(*arguments):
        return tuple(json.loads(cardhall(*arguments, "--json").out)["clock"].values())

    name, bot = unique("Slow"), teacher.new_bot(unique("bot")).name
    assert clock("host", name, "--move-seconds", 30) == (30, 20)
    assert clock("edit", name, "--bank-seconds", 0) == (30, 0)
    assert clock("challenge", bot, "open", "--no-wait", "--move-seconds", 90.5) == (90.5, 120)
    assert clock("challenge", bot, "open", "--no-wait") == (60, 120)
    assert "move_seconds" in cardhall("edit", name, "--move-seconds", 0, status=1).err
    assert "numbers of seconds" in cardhall("edit", name, "--move-seconds", "nan", status=1).err
