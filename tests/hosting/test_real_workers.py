"""Hosted bots on a real server, on whichever database the suite runs on."""

import json
import subprocess

import pytest

from runtime.roles import HOSTED_THREADS
from tests.support.hosting import host_on_server
from tests.support.sandbox import STARTER, after_the_check
from tests.support.servers import CARDHALL, ROOT, clean_environment, serve, wait_for

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1200)]

# It remembers, so a match that is resumed wrongly can't be reproduced. Its loop makes a match outlast a few slices.
THINKER = """
import random
from cardhall.bots import house_bots
seen = []
def choose(turn):
    seen.append(sum(range(20_000)) + len(turn.events))
    print(len(seen), sum(seen), random.random())
    return house_bots(turn.game)["house:tactician"].choose(turn)
"""


@pytest.fixture(scope="module")
def own_server(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("hosted"), CARDHALL_RATE_LIMITS="off") as server:
        yield server


def test_a_scheduled_tournament_ends_through_a_killed_worker_and_its_matches_play_again(own_server, tmp_path):
    server, admin = own_server, own_server.admin()
    terms = {"game": "uno-flip", "format": "round_robin", "matches_per_pairing": 2, "entrants": ["house:eager"]}
    schedule = admin.ok("POST", "/schedules", {"name": "Nightly", "cron": "@yearly", "tournament": terms})
    for name, code in (("starter", STARTER), ("thinker", THINKER)):
        owner = server.person()
        host_on_server(owner, name, code)
        owner.ok("POST", f"/schedules/{schedule['id']}/entries", {"bot": name})
        (tmp_path / f"{name}.py").write_text(code)
    run = admin.ok("POST", f"/schedules/{schedule['id']}/run")["id"]

    def half_played():
        matches = admin.all("/matches", tournament=run, player="thinker", status="active")
        return [match for match in matches if match["seq"] > 20]

    workers = server.children("bulk_hosted")
    assert len(workers) == HOSTED_THREADS
    while True:
        wait_for(half_played, 300, "a match in mid-play")
        for worker in workers:
            worker.suspend()
        if interrupted := half_played():
            break
        for worker in workers:
            worker.resume()
    for worker in workers:
        worker.kill()
    wait_for(lambda: admin.ok("GET", f"/tournaments/{run}")["status"] == "finished", 600, "the tournament's end")

    matches = admin.all("/matches", tournament=run)
    assert [(match["result"]["ending"], match["rated"]) for match in matches] == [("won", True)] * 6
    assert owner.all("/bots/thinker/incidents") == []
    assert "All is in order" in server.manage("audit")
    assert "Traceback" not in server.output

    both = next(match for match in matches if "house:eager" not in [seat["player"] for seat in match["seats"]])
    for match in (interrupted[0], both):
        (tmp_path / "match.json").write_text(json.dumps(admin.ok("GET", f"/matches/{match['id']}/export")))
        files = [tmp_path / f"{seat['player']}.py" for seat in match["seats"] if seat["version"]]
        command = [*CARDHALL, "reproduce", tmp_path / "match.json", *files, "--server", server.url]
        done = subprocess.run(command, env=clean_environment(), cwd=ROOT, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        assert done.stdout.count("the same") >= len(files), done.stdout


def test_bots_that_misbehave_hurt_only_themselves_and_a_person_plays_on_meanwhile(own_server):
    owner, person = own_server.person(), own_server.person()
    bodies = {
        "looper": "while True: pass",
        "eater": "kept.append(bytes(5 * 10**7)); kept.append(bytes(10**8))",
        "recurser": "choose(turn)",
        "printer": "while True: print('spam')",
        "leaver": "exit()",
        "snoop": "open('/proc/self/environ')",
    }
    for name, body in bodies.items():
        host_on_server(owner, name, after_the_check(body, "kept = []"))
    host_on_server(person, "friend")

    short = {"options": {"max_moves": 20}}
    matches = {name: owner.new_match(name, "house:eager", **short) for name in bodies}
    for _ in range(10):
        owner.new_match("looper", "house:eager", **short)
    ended = person.play_out(person.new_match("me", "friend", **short))
    assert ended["status"] == "finished"
    assert owner.all("/matches", player="looper", status="active"), "The person's match waited for the loops."
    assert person.all("/bots/friend/incidents") == []

    for name, match in matches.items():
        wait_for(lambda match=match: owner.match(match)["status"] == "finished", 600, f"the match of {name}")
        kinds = {incident["kind"] for incident in owner.all(f"/bots/{name}/incidents")}
        assert kinds == ({"out_of_fuel", "forfeit"} if "while" in bodies[name] else {"error"}), name
    assert "Traceback" not in own_server.output
