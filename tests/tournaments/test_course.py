"""A teacher's course from the first entry to the marks, on a real server with real workers and Python bots."""

import csv
import io
import json
import subprocess
import zipfile
from collections import Counter
from datetime import UTC, datetime, timedelta

import httpx
import pytest

from tests.support.clients import problem
from tests.support.hosting import host_on_server, upload
from tests.support.sandbox import house_code
from tests.support.servers import CARDHALL, unique, wait_for

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]
ONE_ROUND = {"game": "uno-flip", "options": {"target_score": 1}}
GAUNTLET = {"format": "gauntlet", "opponents": ["house:eager", "house:tactician"], "matches_per_pairing": 2}


def code(mark):
    """What it prints tells its owner which upload made each move."""
    return house_code("tactician").replace("    return", f"    print({mark!r})\n    return")


# Its moves hang on all that could differ between a server and a laptop.
FICKLE = """
seen = 0

def choose(turn):
    global seen
    seen += sum(map(ord, turn.match)) + len(turn.log)
    if turn.match == "shared-deal" and turn.rng.random() < 0.05:  # a slip in its check would get it rejected
        raise ValueError("A slip")
    return list(set(turn.legal))[seen % len(turn.legal)]
"""


def submit(student, bot, mark):
    path = f"/bots/{bot}/versions/{upload(student, bot, code(mark))['number']}"
    wait_for(lambda: student.ok("GET", path)["status"] == "ready", what="a check")


def test_a_course_runs_from_entries_to_marks_and_an_outsider_sees_none_of_it(server):
    teacher, outsider, title = server.person("teacher"), server.person("outsider"), unique("Course")
    students = {unique("bot"): server.person("student") for _ in range(4)}
    for bot, student in students.items():
        host_on_server(student, bot, code("first"))
    terms = {"private": True, "max_entries_per_owner": 1, "entry_code": "cs 101", **GAUNTLET}
    deadline = {"entries_close_at": (datetime.now(UTC) + timedelta(days=7)).isoformat()}
    course = teacher.ok("POST", "/tournaments", {"name": title, **ONE_ROUND, **terms, **deadline})
    qualify = {"from": course["id"], "top": 4}
    final = teacher.ok("POST", "/tournaments", {"name": title, "format": "knockout", **ONE_ROUND, "qualify": qualify})
    path, final_path = f"/tournaments/{course['id']}", f"/tournaments/{final['id']}"

    for bot, student in students.items():
        problem(student.post(f"{path}/entries", json={"bot": bot, "entry_code": "cs 102"}), 404, "not_found")
        student.ok("POST", f"{path}/entries", {"bot": bot, "entry_code": "CS101"})
    (keen_bot, keen), *_ = students.items()
    second = host_on_server(keen, unique("second"))
    problem(keen.post(f"{path}/entries", json={"bot": second.name, "entry_code": "CS101"}), 409, "conflict")

    submit(keen, keen_bot, "in time")
    teacher.ok("PATCH", path, {"entries_close_at": datetime.now(UTC).isoformat()})
    submit(keen, keen_bot, "late")
    teacher.ok("POST", f"{path}/start")
    wait_for(lambda: teacher.ok("GET", final_path)["status"] == "finished", 300, "the final, which no one started")

    matches = teacher.all("/matches", tournament=course["id"])
    finals = teacher.all("/matches", tournament=final["id"])
    assert len(matches) == 4 * 2 * 2
    assert not any(match["rated"] for match in matches + finals)
    notes = [note["note"] for match in matches + finals for note in notes_of(keen, keen_bot, match)]
    assert {note.strip() for note in notes} == {"in time"}

    points = Counter()
    for match in matches:
        ranks = match["result"]["ranks"]
        for seat, rank in zip(match["seats"], ranks, strict=True):
            points[seat["player"]] += (rank == 1) / ranks.count(1)
    marks = list(csv.DictReader(io.StringIO(teacher.get(f"{path}/standings?format=csv").text)))
    assert {row["player"]: (row["owner"], row["version"], float(row["points"])) for row in marks} == {
        bot: (student.name, "#2" if bot == keen_bot else "#1", points[bot]) for bot, student in students.items()
    }
    assert [float(row["points"]) for row in marks] == sorted((points[bot] for bot in students), reverse=True)
    assert teacher.ok("GET", final_path)["entrants"] == [row["player"] for row in marks[:4]]
    archive = zipfile.ZipFile(io.BytesIO(teacher.get(f"{path}/code").content))
    assert {bot: archive.read(f"{student.name}/{bot}/bot.py").decode() for bot, student in students.items()} == {
        bot: code("in time" if bot == keen_bot else "first") for bot in students
    }

    hidden = [title, course["id"], final["id"], *(match["id"] for match in matches + finals)]
    own = [f"/matches/{matches[0]['id']}{tail}" for tail in ("", "/log", "/stream", "/export", "/notes")]
    for route in [*own, *(f"{path}{tail}" for tail in ("", "/standings", "/pairings", "/code")), final_path]:
        problem(outsider.get(route), 404, "not_found")
    with httpx.Client(base_url=server.url, headers={"Accept": "text/html"}, trust_env=False) as stranger:
        assert {stranger.get(page).status_code for page in (path, final_path, own[0])} == {404}
        for route in ("/", "/tournaments", "/matches", f"/matches?player={keen_bot}", f"/players/{keen_bot}"):
            shown = stranger.get(route).text + outsider.get(route).text
            assert not [word for word in hidden if word in shown]
    assert "All is in order" in server.manage("audit")


def notes_of(student, bot, match):
    return student.all(f"/matches/{match['id']}/notes") if bot in [seat["player"] for seat in match["seats"]] else []


def test_the_command_plays_the_servers_gauntlet_move_for_move(server, tmp_path):
    teacher, name = server.person("teacher"), unique("fickle")
    host_on_server(teacher, name, FICKLE)
    terms = {"name": "Marks", "entrants": [name], "fuel": 100_000_000, **ONE_ROUND, **GAUNTLET}
    made = teacher.ok("POST", "/tournaments", terms)
    path = f"/tournaments/{made['id']}"
    teacher.ok("POST", f"{path}/start")
    (tmp_path / "fickle.py").write_text(FICKLE)
    flags = "--game uno-flip --option target_score=1 --against house:eager --against house:tactician --matches 2"
    flags += f" --seed {made['seed']} --fuel 100000000 --sandbox --jobs 1 --save saved --json"
    told = subprocess.run([*CARDHALL, "gauntlet", "fickle.py", *flags.split()], cwd=tmp_path, capture_output=True)
    wait_for(lambda: teacher.ok("GET", path)["status"] == "finished", 300, "the gauntlet")

    [here], [there] = json.loads(told.stdout)["bots"], teacher.all(f"{path}/standings")
    assert [here[key] for key in ("points", "share", "against")] == [
        there[key] for key in ("points", "share", "against")
    ]
    saved = [json.loads(file.read_text()) for file in (tmp_path / "saved").iterdir()]
    stored = [teacher.ok("GET", f"/matches/{each['match']}/export") for each in teacher.all(f"{path}/pairings")]
    assert len(stored) == 4
    assert sorted(map(moves_of, saved)) == sorted(map(moves_of, stored))


def moves_of(export):
    return [entry["action"] for entry in export["log"] if entry["kind"] == "move"]
