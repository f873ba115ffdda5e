"""`?text=true`: a match in words, for each viewer."""

from tests.support.clients import problem
from tests.support.scripted import UNO_FLIP, UNO_FLIP_MOVES
from tests.support.tables import deal


def test_each_viewer_is_told_the_log_from_its_own_side(api, duel):
    mover, other = duel.mover, duel.other
    face = duel.step("draw")["view"]["hand"][-1]
    own, others, public = (client.log(duel, after=1, text="true")[0]["text"] for client in (mover, other, api))
    assert own.lower() == f"you drew {face.replace('-', ' ')}."
    assert others == public == f"{mover.name} drew 1 card."
    assert "text" not in mover.log(duel)[0]


def test_the_stream_and_play_tell_the_same_sentences_as_the_log(duel):
    mover, other = duel.mover, duel.other
    other.ok("POST", f"/matches/{duel.id}/resign")
    log = mover.log(duel, text="true")
    assert log[-1]["text"] == f"{other.name} resigned."
    (ended,) = mover.ok("POST", "/play", {"seen": {duel.id: 0}}, text="true")["ended"]
    assert (ended["log"], ended["result"]["text"]) == (log, "You won by resignation!")
    streamed = mover.get(f"/matches/{duel.id}/stream", params={"text": "true"}).text
    assert all(entry["text"] in streamed for entry in log)


def test_seats_that_share_a_name_are_told_apart(ada):
    match = ada.new_match("me", "house:eager", "house:eager", "open")
    assert [seat["text"] for seat in ada.match(match, text="1")["seats"]] == ["ada", "Eager 1", "Eager 2", "Open seat"]


def test_a_wrong_value_of_text_is_refused_before_the_move_is_made(duel):
    mover = duel.mover
    problem(mover.post(f"/matches/{duel.id}/moves?text=maybe", json={"turn": 0, "action": "draw"}), 400, "invalid")
    assert mover.match(duel)["seq"] == 1


def test_a_turn_is_told_from_the_seats_last_move(ada, bob):
    match = deal([ada, bob], UNO_FLIP, UNO_FLIP_MOVES[:5])
    (turn,) = bob.ok("POST", "/play", {}, text="true")["turns"]
    _, news, table, actions = turn["you"]["text"].split("\n\n")
    assert news == "What has happened:\nYou passed.\nada played Wild Draw Colour and named teal."
    assert "Your hand: " in table
    assert "- challenge: If it was a bluff, ada draws until the named colour comes." in actions
    assert ada.match(match, text="true")["you"]["text"].endswith("You have no move to make.")
    assert "text" not in ada.match(match)["you"]


def test_a_match_that_is_waiting_void_or_over_says_so(ada, duel):
    waiting = ada.new_match("me", "open")
    assert ada.match(waiting, text="1")["you"]["text"] == "The cards have not been dealt yet."
    ada.ok("POST", f"/matches/{waiting['id']}/resign")
    assert ada.match(waiting, text="1")["you"]["text"] == "The match was made void."
    mover, other = duel.mover, duel.other
    other.ok("POST", f"/matches/{duel.id}/resign")
    assert "The match is over. You won by resignation!" in mover.match(duel, text="1")["you"]["text"]


def test_the_rules_are_those_of_the_options_in_the_query(api):
    assert "Stacking" not in api.ok("GET", "/games/uno/rules")["text"]
    assert "House rule: Stacking" in api.ok("GET", "/games/uno/rules", stacking="Same")["text"]
    assert "options.stacking" in problem(api.get("/games/flip/rules?stacking=same"), 400, "invalid")["errors"]
    problem(api.get("/games/snap/rules"), 404, "not_found")
