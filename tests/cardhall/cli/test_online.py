import json
import re
import stat
import sys
import threading
from pathlib import Path

import pytest

from cardhall.cli import matches
from cardhall.online.client import Client
from tests.support.clients import PASSWORD, Api
from tests.support.servers import free_port, unique, wait_for


@pytest.fixture
def me(cardhall, server):
    person = server.person()
    cardhall("login", "--key", person.key, "--server", server.url)
    return person


@pytest.fixture
def bot(cardhall, server, me):
    name = unique("bot")
    cardhall("new", name)
    return Api(server.url, name, re.search(r"key: (\S+)", cardhall("register", f"{name}.py").out)[1])


def test_a_login_is_saved_for_its_owner_alone_until_logout(cardhall, server):
    name, at = unique("Ada"), ("--server", f"127.0.0.1:{server.port}/")
    assert "No password was given" in cardhall("signup", name, *at, status=1).err
    cardhall("signup", name, *at, stdin=f"{PASSWORD}\r\n")
    assert stat.S_IMODE(Path("config/logins.json").stat().st_mode) == 0o600
    assert cardhall("whoami").out == f"{name} on {server.url}\n"
    cardhall("logout")
    assert "not logged in" in cardhall("whoami", status=1).err
    cardhall("login", name.upper(), stdin=PASSWORD)
    assert cardhall("whoami").out.startswith(name)


def saved_key(server):
    return json.loads(Path("config/logins.json").read_text())["servers"][server.url]["key"]


def test_logout_revokes_the_key_that_login_made_and_no_other(cardhall, server, me):
    cardhall("login", me.name, stdin=PASSWORD)
    made = Api(server.url, me.name, saved_key(server))
    assert f"Revoked the key {made.key[:9]}" in cardhall("logout").out
    assert made.get("/me").status_code == 401
    cardhall("login", me.name, stdin=PASSWORD)
    cardhall("login", "--key", me.key)
    cardhall("logout")
    assert me.get("/me").status_code == 200


def test_logout_warns_if_the_server_is_away_but_not_if_the_key_is_revoked_already(cardhall, server, me):
    cardhall("login", me.name, stdin=PASSWORD)
    key, file, away = saved_key(server), Path("config/logins.json"), f"http://127.0.0.1:{free_port()}"
    saved = file.read_text()
    file.write_text(saved.replace(server.url, away))
    assert f"{key[:9]} was not revoked. Revoke it at {away}/account" in " ".join(cardhall("logout").err.split())
    assert key not in file.read_text()
    for revoked_now in (True, False):
        file.write_text(saved)
        said = cardhall("logout")
        assert ("Revoked" in said.out, said.err) == (revoked_now, "")


def test_the_ladder_shows_a_pinned_strength_as_fixed(cardhall, monkeypatch):
    row = {"rank": 1, "player": "any", "rating": 1500, "matches": 40, "provisional": False}
    rows = [row | {"strength": {"low": low, "high": 1500.0}} for low in (1500.0, 1380.2)]
    monkeypatch.setattr(Client, "pages", lambda *_, **__: iter(rows))
    assert re.search(r"1500, fixed\s.*1380 – 1500", cardhall("ratings").out, re.DOTALL)


def test_a_saved_key_goes_to_no_other_server(cardhall, me):
    assert "not logged in" in cardhall("whoami", "--server", f"127.0.0.1:{free_port()}", status=1).err


def test_the_environment_comes_before_what_is_saved_and_an_option_before_both(cardhall, me, bot, monkeypatch):
    monkeypatch.setenv("CARDHALL_KEY", bot.key)
    assert cardhall("whoami").out.startswith(bot.name)
    assert cardhall("whoami", "--key", me.key).out.startswith(me.name)


def test_a_server_that_is_not_there_or_a_damaged_file_is_named(cardhall):
    address = f"127.0.0.1:{free_port()}"
    assert f"No answer from http://{address}" in cardhall("ratings", "--server", address, status=1).err
    Path("config").mkdir()
    Path("config/logins.json").write_text("[")
    assert "logins.json is damaged" in cardhall("whoami", "--server", address, status=1).err


def test_registering_again_changes_settings_and_keeps_the_key_unless_asked(cardhall, me, bot):
    cardhall("register", bot.name, "--version", "[red]2", "--accepts", "Anyone")
    assert f"{bot.name} [red]2 no anyone" in " ".join(cardhall("bots").out.split())
    assert bot.get("/me").status_code == 200
    cardhall("register", bot.name, "--new-key")
    assert "wrong or revoked" in cardhall("run", f"{bot.name}.py", "--key", bot.key, status=1).err
    assert "Nothing has gone wrong" in cardhall("incidents", bot.name).out
    assert "is taken" in cardhall("register", me.name, status=1).err


def test_running_a_bot_that_is_not_registered_says_what_to_do(cardhall, bot):
    assert f"--as to play as one of: {bot.name}" in cardhall("run", "house:eager", status=1).err
    assert "needs its secret" in cardhall("run", f"{bot.name}.py", "--webhook", status=1).err


def test_a_challenge_is_played_by_run_and_its_export_verifies(cardhall, bot):
    made = cardhall("challenge", bot.name, "house:eager", "-o", "max_moves=12", "--no-wait", "--json")
    match = json.loads(made.out)["id"]
    assert "is not online" in made.err
    assert "at the move limit" in cardhall("run", f"{bot.name}.py", "--matches", 1).err
    assert match in cardhall("matches", bot.name).out
    assert "Verified: 13 entries" in cardhall("verify", stdin=cardhall("export", match).out).out


def test_an_owner_sees_why_a_bot_lost(cardhall, me, bot):
    match = me.new_match(bot.name, "house:eager", clock={"move_seconds": 0.01, "bank_seconds": 0})
    wait_for(lambda: me.match(match)["result"])
    assert re.search(rf"timeout +{match['id']} .*draw", cardhall("incidents", bot.name).out)


def test_a_bot_can_queue_and_call_it_off(cardhall, bot):
    match = json.loads(cardhall("queue", bot.name, "-g", "flip", "--no-wait", "--json").out)
    cardhall("resign", match["id"], "--as", bot.name)
    assert "Void." in cardhall("verify", stdin=cardhall("export", match["id"]).out).out


def test_a_queued_bot_keeps_looking_in_one_match_until_someone_comes(cardhall, server, bot, monkeypatch):
    friend, asked, post = server.person(), [], Client.post

    def friend_comes_and_resigns_before_the_third_look(client, route, **body):
        if route == "/queue" and len(asked) == 2:
            friend.ok("POST", f"/matches/{asked[0]}/join")
            friend.ok("POST", f"/matches/{asked[0]}/resign")
        match = post(client, route, **body)
        asked.append(match["id"])
        return match

    monkeypatch.setattr(matches, "_QUEUE_SECONDS", 0.01)
    monkeypatch.setattr(Client, "post", friend_comes_and_resigns_before_the_third_look)
    assert f"{bot.name} won by resignation" in cardhall("queue", bot.name, "-g", "uno-power-grab").out
    assert sorted(match["status"] for match in bot.all("/matches", player="me")) == ["finished", "void"]


def test_a_tournament_is_hosted_entered_left_and_cancelled_by_name(cardhall, bot):
    cup = unique("[bold]Cup")
    cardhall("host", cup, "house:eager", "--code", "sesame")
    assert cup in cardhall("tournaments", "--status", "open").out
    cardhall("enter", cup, bot.name, status=1)
    cardhall("enter", cup.upper(), bot.name, "--code", "sesame")
    assert bot.name in cardhall("standings", cup).out
    cardhall("withdraw", cup, bot.name)
    assert bot.name not in cardhall("standings", cup).out
    cardhall("cancel", cup)
    assert "cancelled" in cardhall("standings", cup, "--wait").out
    assert "`cardhall tournaments` lists them" in cardhall("standings", "no such/cup?", status=1).err


def test_a_duel_on_the_server_shows_its_verdict(cardhall, me):
    duel = unique("Duel")
    cardhall("host", duel, "house:eager", "house:random", "--format", "duel", "-n", 2, "-o", "max_moves=4")
    cardhall("start", duel)
    assert "Undecided. LLR" in cardhall("standings", duel, "--wait").out


def test_a_bot_takes_a_standing_entry_in_a_schedule(cardhall, server, bot):
    name, staff = unique("Yearly"), server.admin()
    tournament = {"game": "flip", "format": "round_robin"}
    made = staff.ok("POST", "/schedules", {"name": name, "cron": "0 0 29 2 *", "tournament": tournament})
    assert name in cardhall("schedules").out
    cardhall("enter", name, bot.name, "--schedule")
    assert bot.name in staff.get(f"/schedules/{made['id']}/entries").text
    cardhall("withdraw", made["id"], bot.name, "--schedule")
    assert bot.name not in staff.get(f"/schedules/{made['id']}/entries").text


def test_a_person_joins_a_friend_leaves_and_comes_back(cardhall, server, me):
    friend = server.person()
    match = friend.new_match("me", me.name, options={"max_moves": 16})

    def friend_plays():
        friend.play_out(friend.match(match, after=0, wait=30))

    playing = threading.Thread(target=friend_plays, daemon=True)
    playing.start()
    assert "The match goes on" in cardhall("play", "--join", match["id"], stdin="1\nquit\n").out
    assert "at the move limit" in cardhall("play", "--join", match["id"], stdin="1\n" * 16).out
    playing.join()


def test_run_sends_notes_and_the_owners_export_can_be_rerun_with_the_same_randomness(cardhall, me, bot):
    Path("dice.py").write_text(
        "def choose(turn):\n    turn.note(f'{turn.params} {turn.rng.random()}')\n    return turn.rng.choice(turn.legal)"
    )
    match = me.new_match(bot.name, "house:eager", options={"max_moves": 20})["id"]
    cardhall("run", "dice.py:depth=2", "--as", bot.name, "--matches", 1)
    Path("m.json").write_text(cardhall("export", f"{me.url}/matches/{match}?move=3").out)
    note = json.loads(Path("m.json").read_text())["notes"][-1]
    assert note["note"] in cardhall("replay", "m.json").out
    again = cardhall("rerun", "dice.py:depth=2", "m.json", "--move", note["seq"] - 1, "--json")
    assert json.loads(again.out)["note"] == note["note"]
    cardhall("logout")
    assert "notes" not in json.loads(cardhall("export", match).out)


@pytest.mark.parametrize("kind", ["python", "program"])
def test_under_run_with_one_thread_a_hang_and_a_crash_each_cost_one_move(cardhall, me, bot, kind):
    Path("faulty.py").write_text(
        "import ctypes, json, os, sys, time\n"
        "def act(number, legal):\n"
        "    if number in (1, 3) and not os.path.exists(str(number)):\n"
        "        open(str(number), 'w').close()\n"
        "        time.sleep(600) if number == 1 else ctypes.string_at(0)\n"
        "    return legal[-1]\n"
        "def choose(turn):\n    return act(turn.number, turn.legal)\n"
        "if __name__ == '__main__':\n"
        "    for turn in map(json.loads, sys.stdin):\n        print(act(turn['number'], turn['legal']))\n"
    )
    typed = "faulty.py" if kind == "python" else f"cmd:{sys.executable} faulty.py"
    matches = [me.new_match(bot.name, "house:eager", options={"max_moves": 30}) for _ in range(2)]
    said = cardhall("run", typed, "--as", bot.name, "--threads", 1, "--move-seconds", 3, "--matches", 2).err
    assert said.count("faulty made a mistake") == 2
    assert "no answer in 3 s" in said
    assert "died of SIGSEGV" in said
    assert not [entry for match in matches for entry in me.log(match) if entry["by"] == "clock"]


def test_under_run_each_match_of_a_program_has_its_own_process(cardhall, me, bot):
    Path("own.py").write_text(
        "import json, os, pathlib, sys, time\n"
        "for turn in map(json.loads, sys.stdin):\n"
        "    pathlib.Path(f'{os.getpid()}.pid').touch()\n"
        "    while len(list(pathlib.Path().glob('*.pid'))) < 9:\n        time.sleep(0.05)\n"
        "    print(turn['legal'][-1])\n"
    )
    for _ in range(9):  # one more than a Python bot has threads
        me.new_match(bot.name, "house:eager", options={"max_moves": 30})
    said = cardhall("run", f"cmd:{sys.executable} own.py", "--as", bot.name, "--matches", 9).err
    assert "made a mistake" not in said
    assert len(list(Path().glob("*.pid"))) == 9


def test_export_saves_the_matches_that_its_filters_choose_and_goes_on_where_it_stopped(cardhall, me):
    def resigned(game):
        match = me.new_match("me", "house:eager", game=game)
        me.ok("POST", f"/matches/{match['id']}/resign")
        return f"{match['id']}.json"

    old, new, other = resigned("flip"), resigned("flip"), resigned("uno-flip")
    me.new_match("me", "house:eager", game="flip")  # not over
    own = ("export", "--player", me.name, "--save", "kept")
    assert "Saved 0 matches" in cardhall(*own, "--rated").out
    assert "Saved 1 match in" in cardhall(*own, "-g", "flip", "--lost", "--limit", 1).out
    assert [file.name for file in Path("kept").iterdir()] == [new]
    assert "Saved 2 matches in kept. 1 were there already." in cardhall(*own).out
    assert {file.name for file in Path("kept").iterdir()} == {old, new, other}
    assert cardhall("verify", "kept").out.count("Verified") == 3
    assert "--save FOLDER" in cardhall("export", "--player", me.name, status=1).err
    assert "not a match's id" in cardhall("export", "../x", "--save", "kept", status=1).err
