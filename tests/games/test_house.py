from dataclasses import replace

import pytest

from cardhall.bots import house_bots, search
from cardhall.local.loading import Bot
from cardhall.local.match import LocalMatch
from cardhall.rules import GAMES
from cardhall.verify import verify
from games.drivers import house
from games.models import LogPack, LogRow, Match
from games.services import house_moves, maintenance
from games.storage import logs

SEED = "01" * 32


def swap_bot(monkeypatch, **changes):
    bots = house_bots("uno-flip")
    monkeypatch.setattr(house, "house_bots", lambda _: {**bots, "house:eager": replace(bots["house:eager"], **changes)})


def hand_over_the_turn(client, match):
    return client.move(client.move(match, "draw"), "pass")


def test_a_search_runs_in_a_worker_and_not_in_the_request(ada, tasks):
    match = ada.new_match("me", "house:searcher", seed=SEED)
    tasks.run()
    match = hand_over_the_turn(ada, ada.match(match))
    assert match["to_act"] == [1]
    assert list(tasks.sent) == [("games.play_house", (match["id"], match["seq"]), "house")]
    tasks.run(times=2)
    assert ada.match(match)["to_act"] == [0]


def test_a_lost_task_only_delays_a_match(ada, tasks, time):
    match = ada.new_match("house:eager", "house:random", options={"target_score": 1})
    tasks.sent.clear()
    tasks.tick()
    assert ada.match(match)["seq"] == 1
    time.passes(11)
    tasks.tick()
    assert ada.match(match)["status"] == "finished"


def test_house_moves_repeat_with_the_seed_however_they_are_sliced(ada, tasks, monkeypatch):
    def play():
        match = ada.new_match("house:random", "house:tactician", options={"max_moves": 60}, seed=SEED)
        tasks.run()
        return [(entry["seat"], entry["action"]) for entry in ada.log(match)]

    whole = play()
    monkeypatch.setattr(house_moves, "_SLICE_SECONDS", 0)
    assert play() == whole
    assert len(whole) == 61


@pytest.mark.parametrize("game", ["uno-flip", "uno", "flip"])
def test_the_master_makes_the_arenas_moves_even_in_a_round_longer_than_the_memory(game, ada, tasks, monkeypatch):
    monkeypatch.setattr(house, "MEMORY", 5)
    monkeypatch.setattr(search, "MEMORY", 5)
    monkeypatch.setattr(house_moves, "_SLICE_SECONDS", 0)
    names, options = ["house:master", "house:tactician"], {**GAMES[game].rated_options, "max_moves": 30}
    match = ada.new_match(*names, game=game, options=options, seed=SEED, house_delay=0)
    tasks.run()
    local = LocalMatch("local", GAMES[game], names, bytes.fromhex(SEED), options)
    local.play_out([Bot(name, house_bots(game)[name].choose) for name in names], pytest.fail)
    assert [entry["action"] for entry in ada.log(match)] == [entry.action for entry in local.entries]


def test_thinking_is_thrown_away_if_the_match_moved_on(ada, tasks, monkeypatch):
    def choose(turn):
        ada.ok("POST", f"/matches/{match['id']}/resign")
        return turn.legal[0]

    match = ada.new_match("me", "house:eager", seed=SEED)
    swap_bot(monkeypatch, choose=choose, quick=False)
    before = hand_over_the_turn(ada, match)
    tasks.run()
    assert [entry["kind"] for entry in ada.log(match, after=before["seq"])] == ["resign"]


def test_the_house_waits_its_delay(ada, time):
    match = ada.new_match("me", "house:eager", house_delay=2, seed=SEED)
    while match["to_act"] != [0]:
        time.passes(2)
        match = ada.match(match)
    match = hand_over_the_turn(ada, match)
    time.passes(1.9)
    assert ada.match(match)["seq"] == match["seq"]
    time.passes(0.1)
    assert ada.match(match)["seq"] == match["seq"] + 1


def test_in_live_flip_a_quick_person_beats_the_house(ada, time):
    match = ada.new_match("me", "house:eager", game="flip", seed=SEED)
    assert match["house_delay"] > 0
    while match["status"] == "active":
        time.passes(0.5)
        match = ada.match(match)
        if match["you"]["legal"]:
            match = ada.move(match, match["you"]["legal"][0])
    assert match["result"]["ranks"] == [1, 2]
    assert any(entry["by"] == "house" for entry in ada.log(match)[1:])


def test_a_house_bots_fault_voids_the_match(ada, monkeypatch):
    match = ada.new_match("me", "house:eager", seed=SEED)
    swap_bot(monkeypatch, choose=lambda turn: 1 / 0)
    match = hand_over_the_turn(ada, match)
    assert (match["status"], match["void_reason"], match["result"]) == ("void", "fault", None)


def test_a_damaged_match_is_voided_and_holds_up_no_other(ada, time, tasks):
    damaged, sound = (ada.new_match("me", "house:eager") for _ in range(2))
    Match.objects.filter(pk=damaged["id"]).update(state={"game": {}})
    time.passes(180)
    tasks.tick()
    assert Match.objects.get(pk=damaged["id"]).void_reason == "fault"
    assert LogRow.objects.filter(match=sound["id"], by="clock").exists()


def test_a_match_between_house_bots_is_stored_packed(api, ada, tasks):
    match = ada.new_match("house:eager", "house:random")
    tasks.run()
    assert not LogRow.objects.exists()
    verify(api.ok("GET", f"/matches/{match['id']}/export"))


@pytest.mark.parametrize("pack_entries", [4, 1000])
def test_packing_an_old_log_changes_nothing_that_a_client_sees(api, ada, time, monkeypatch, pack_entries):
    monkeypatch.setattr(logs, "PACK_ENTRIES", pack_entries)
    first = ada.new_match("me", "house:eager", options={"max_moves": 30}, seed=SEED)
    match = ada.play_out(first)
    export = api.ok("GET", f"/matches/{match['id']}/export")
    maintenance.clean_up()
    assert not LogPack.objects.exists()
    time.passes(maintenance.PACK_AFTER.total_seconds() + 1)
    maintenance.clean_up()
    assert not LogRow.objects.exists()
    assert api.ok("GET", f"/matches/{match['id']}/export") == export
    assert api.log(match, after=5, limit=3) == export["log"][5:]
    assert ada.move(first)["seq"] == match["seq"]
    maintenance.void(match["id"])
    assert [entry["kind"] for entry in api.log(match)[-2:]] == ["move", "void"]
