"""A bot's notes on its moves."""

from cardhall.bots.turn import MAX_NOTE_LENGTH
from common import limits
from tests.support.clients import problem


def move_with_note(bot, match, note):
    you = bot.match(match)["you"]
    move = {"match": match["id"], "turn": you["turn"], "action": you["legal"][-1], "note": note}
    assert bot.ok("POST", "/play", {"moves": [move, move]})["results"][1]["ok"]


def test_notes_are_shown_to_the_owner_alone_once_the_match_is_over(api, ada, bob, staff):
    zed = ada.new_bot("zed")
    match = zed.new_match("me", "house:eager", seed="01" * 32)
    path = f"/matches/{match['id']}"
    after = zed.ok("POST", f"{path}/moves", {"turn": 0, "action": "draw", "note": " keep <b>red</b>\n"})
    move_with_note(zed, match, "second")
    problem(ada.get(f"{path}/notes"), 409, "conflict")
    zed.ok("POST", f"{path}/resign")
    notes = ada.all(f"{path}/notes")
    assert notes[0] == {"seq": after["seq"], "seat": 0, "turn": 0, "note": " keep <b>red</b>\n"}
    assert [note["note"] for note in notes[1:]] == ["second"]
    assert bob.all(f"{path}/notes") == staff.all(f"{path}/notes") == []
    assert "keep <b>" not in ada.get(f"{path}/export").text + api.get(f"{path}/log").text


def test_a_long_note_is_cut_and_never_costs_the_move(ada, monkeypatch):
    monkeypatch.setattr(limits, "NOTES_LENGTH", MAX_NOTE_LENGTH + 5)
    match = ada.new_match("me", "house:eager", seed="01" * 32)
    for _ in range(3):
        move_with_note(ada, match, "x" * 10_000)
    ada.ok("POST", f"/matches/{match['id']}/resign")
    assert [len(note["note"]) for note in ada.all(f"/matches/{match['id']}/notes")] == [MAX_NOTE_LENGTH, 5]


def test_an_owners_oldest_notes_go_when_its_bots_together_pass_a_quota_of_bytes(ada, bob, tasks, monkeypatch):
    monkeypatch.setattr(limits, "NOTE_BYTES_PER_PERSON", 10_000)
    zed, yan = ada.new_bot("zed"), ada.new_bot("yan")
    played = []
    for player in (bob, zed, yan, zed):
        match = player.new_match("me", "house:eager", seed="01" * 32)
        move_with_note(player, match, "🂡" * 1000)  # 4,000 bytes
        player.ok("POST", f"/matches/{match['id']}/resign")
        played.append((bob if player is bob else ada, f"/matches/{match['id']}/notes"))
    tasks.send("games.clean_up", (), None)
    tasks.run()
    assert [len(owner.all(path)) for owner, path in played] == [1, 0, 1, 1]
