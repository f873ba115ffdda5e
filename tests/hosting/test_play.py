"""Hosted seats in matches, with the real sandbox in this process."""

import hashlib

import pytest

from cardhall.rules import GAMES, get_game
from cardhall.sandbox import FuelLimits
from common import uptime
from games import audit
from games.models import Incident, LogRow, Match, NoteBatch
from games.services.opening import Plan, open_matches
from hosting import limits
from hosting.models import Code, Version
from hosting.play import live_seats
from hosting.services import holding, moves, programs
from players.models import Player
from tests.support.clients import problem
from tests.support.hosting import host, upload
from tests.support.sandbox import STARTER, after_the_check, doing

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]  # the first test may have to build the runner
SHORT = {"max_moves": 60}
SEED = "01" * 32

# Its moves and its fuel depend on all that it has been asked, so a rebuild that is wrong in any way shows.
FORGETFUL = """
import random
seen = []
def choose(turn):
    seen.append((len(turn.events), len(turn.log), random.random()))
    print(len(seen), hash(str(seen)))
    if not turn.due and len(seen) % 2:
        return None
    return random.choice(turn.legal)
"""


def export(client, match):
    return client.ok("GET", f"/matches/{match['id']}/export")


def notes(client, match):
    return [note["note"] for note in client.all(f"/matches/{match['id']}/notes")]


def incidents(owner, bot):
    return [(each["kind"], each["detail"]) for each in owner.all(f"/bots/{bot}/incidents")]


@pytest.mark.parametrize("game", GAMES)
def test_hosted_and_house_bots_play_a_match_out_with_no_client(ada, bob, tasks, game):
    host(ada, tasks, "zed", accepts="anyone")
    host(bob, tasks, "yan", FORGETFUL)
    seats = ["zed", "yan", "house:eager"][: GAMES[game].max_seats]
    match = bob.new_match(*seats, game=game, options=SHORT, house_delay=0)
    tasks.run()
    played = export(ada, match)
    assert played["status"] == "finished"
    zed = played["seats"][0]
    assert (zed["version"], zed["bank_ms"], zed["hosted"]["version"]) == ("#1", None, 1)
    assert zed["hosted"]["code_hash"] == hashlib.sha256(STARTER.encode()).hexdigest()
    assert zed["hosted"]["fuel"] > 0
    assert hashlib.sha256(ada.get(f"/runners/{zed['hosted']['runner']}").content).hexdigest() == zed["hosted"]["runner"]
    assert notes(bob, match)
    assert notes(ada, match) == incidents(ada, "zed") == incidents(bob, "yan") == list(audit.problems()) == []
    assert not LogRow.objects.exists()
    assert Match.objects.get().worker_ms > 0
    assert not any(match["id"] in key for key in live_seats._kept)


@pytest.mark.parametrize("opponent", ["house:random", "me"])
def test_an_instance_that_is_lost_is_rebuilt_to_the_unit_of_fuel(ada, tasks, monkeypatch, opponent):
    host(ada, tasks, "zed", FORGETFUL)
    monkeypatch.setattr("common.fields.secrets.token_bytes", bytes)  # the id is in each message, so it must not differ

    def play(lose_instances):
        Match.objects.all().delete()
        match = ada.new_match("zed", opponent, seed=SEED, options={"max_moves": 400 if opponent != "me" else 40})
        while (match := tasks.run() or ada.match(match))["status"] == "active":
            ada.move(match)
            if lose_instances:
                live_seats._kept.clear()
        played = export(ada, match)
        return played["seats"][0]["hosted"], notes(ada, match), [entry["action"] for entry in played["log"]]

    unbroken = play(lose_instances=False)
    saves, save = [], moves.sessions.save_unless_changed
    monkeypatch.setattr(moves, "SLICE_SECONDS", 0.01)
    monkeypatch.setattr(
        moves.sessions, "save_unless_changed", lambda s: saves.append(1) or (len(saves) % 3 and save(s))
    )
    assert play(lose_instances=True) == unbroken
    assert opponent == "me" or len(saves) > 3


def test_a_reply_to_a_position_that_has_passed_is_dropped_and_recorded(ada, bob, tasks, monkeypatch):
    host(ada, tasks, "zed", FORGETFUL)
    match = ada.new_match("zed", "me", "bob", seed=SEED, options=SHORT)
    bob.ok("POST", f"/matches/{match['id']}/join")
    while 0 not in (match := ada.match(match))["to_act"]:
        mover = [None, ada, bob][match["to_act"][0]]
        mover.move(mover.match(match))
    ask = moves._Slice._ask

    def ask_as_bob_resigns(self, seat):
        monkeypatch.setattr(moves._Slice, "_ask", ask)
        bob.ok("POST", f"/matches/{match['id']}/resign")
        return ask(self, seat)

    monkeypatch.setattr(moves._Slice, "_ask", ask_as_bob_resigns)
    tasks.run()
    ada.ok("POST", f"/matches/{match['id']}/resign")
    assert match["seq"] in export(ada, match)["seats"][0]["hosted"]["passes"]
    assert notes(ada, match)[0].startswith("2 ")


def test_an_exception_costs_a_default_move_and_its_traceback_waits_for_the_end(ada, bob, tasks):
    host(ada, tasks, "zed", after_the_check("print('why'); raise ValueError(turn.view['hand'])"))
    match = ada.new_match("zed", "me", options={"max_moves": 40}, seed=SEED)
    while (match := tasks.run() or ada.match(match))["status"] == "active":
        assert "ValueError" not in str(incidents(ada, "zed"))
        ada.move(match)
    assert (match["status"], match["result"]["ending"]) == ("finished", "move_limit")
    reported = incidents(ada, "zed")
    assert len(reported) == limits.INCIDENTS_PER_SEAT
    assert all(kind == "error" and 'File "/bot/bot.py", line 4' in detail for kind, detail in reported)
    assert all(note.startswith("why\nTraceback") for note in notes(ada, match))
    assert notes(bob, match) == []


def test_running_out_of_fuel_is_a_timeout_and_three_forfeit(ada, tasks, monkeypatch):
    host(ada, tasks, "zed", after_the_check("while True: pass"))
    monkeypatch.setattr(programs, "FuelLimits", lambda allowance=10**7, bank=10**8: FuelLimits(allowance, bank))
    match = ada.new_match("zed", "house:eager", seed=SEED)
    tasks.run()
    played = export(ada, match)
    assert played["result"]["ending"] == "forfeit"
    assert played["result"]["ranks"] == [2, 1]
    assert [entry["by"] for entry in played["log"] if entry["seat"] == 0] == ["clock"] * 4
    assert {kind for kind, _ in incidents(ada, "zed")} == {"out_of_fuel", "forfeit"}
    assert ada.ok("GET", "/bots/zed")["online"]


def test_wall_time_is_charged_to_no_hosted_bot_and_a_lost_task_is_queued_again(ada, tasks, time):
    host(ada, tasks, "zed")
    match = ada.new_match("zed", "house:eager", options=SHORT, clock={"move_seconds": 1, "bank_seconds": 0})
    tasks.sent.clear()
    time.passes(3600)
    tasks.tick()
    assert {entry["by"] for entry in export(ada, match)["log"] if entry["seat"] == 0} == {"player"}


def test_a_match_that_a_worker_holds_is_not_queued_again(ada, tasks, time):
    host(ada, tasks, "zed")
    match = ada.new_match("zed", "house:eager")
    tasks.sent.clear()
    time.passes(9)
    holding.renew([match["id"]])
    time.passes(9)
    tasks.tick()
    assert ada.match(match)["seq"] == 1


def test_its_key_cannot_move_for_it(ada, tasks):
    zed = host(ada, tasks, "zed")
    match = ada.new_match("zed", "me")
    problem(zed.post(f"/matches/{match['id']}/moves", json={"turn": 0, "action": "draw"}), 403, "forbidden")


def test_a_seat_keeps_the_version_that_it_was_dealt_and_a_plan_can_name_any(ada, tasks):
    host(ada, tasks, "zed", doing("print('one')"))
    before = ada.new_match("zed", "house:eager", options=SHORT)
    upload(ada, "zed", doing("print('two')"))
    tasks.sent.rotate(1)  # the check comes before the match
    tasks.run()
    assert set(notes(ada, before)) == {"one"}

    ada.ok("PATCH", "/bots/zed", {"hosted": False})
    bot, rules = Player.objects.get(name="zed"), get_game("uno-flip")
    plan = Plan(rules, [bot, bot], rules.check_setup(2, SHORT), None, versions=list(Version.objects.order_by("number")))
    duel = {"id": open_matches([plan], uptime.in_worker())[0].pk}
    tasks.run()
    assert [seat["version"] for seat in export(ada, duel)["seats"]] == ["#1", "#2"]
    assert set(notes(ada, duel)) == {"one", "two"}


def test_a_bot_whose_code_is_gone_loses_and_voids_nothing(ada, tasks):
    host(ada, tasks, "zed")
    match = ada.new_match("zed", "house:eager")
    Code.objects.all().delete()
    programs._kept.clear()
    tasks.run()
    tasks.tick()
    assert ada.match(match)["result"]["ranks"] == [2, 1]


def test_turning_hosting_off_voids_running_matches(ada, tasks, settings):
    host(ada, tasks, "zed")
    match = ada.new_match("zed", "house:eager")
    settings.HOSTING = False
    tasks.run()
    assert ada.match(match)["void_reason"] == "staff"


def test_the_kept_instances_are_bounded(ada, tasks, monkeypatch):
    host(ada, tasks, "zed")
    monkeypatch.setattr(live_seats, "MOST_SEATS", 2)
    for _ in range(4):
        match = ada.new_match("me", "zed", seed=SEED)
        while 1 not in match["to_act"]:
            match = ada.move(match)
        tasks.run()
    assert len(live_seats._kept) == 2


def test_deleting_an_account_deletes_the_tracebacks_that_quote_its_code(ada, bob, tasks):
    host(ada, tasks, "zed", after_the_check("1 / 0"), accepts="anyone")
    host(bob, tasks, "yan", doing("print('mine')"))
    match = bob.new_match("zed", "yan", options=SHORT)
    tasks.run()
    assert "1 / 0" in notes(ada, match)[0]
    ada.ok("DELETE", "/me")
    assert {batch.seat for batch in NoteBatch.objects.all()} == {1}
    assert not Incident.objects.exists()
