"""`?text=true`: a match in words, for each viewer."""

from tests.support.clients import problem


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
