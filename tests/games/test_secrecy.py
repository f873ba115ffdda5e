"""The rules' own tests prove that a view tells nothing hidden. These prove that the API tells nothing more."""

import json
import re

import pytest

from cardhall.rules import GAMES, tell
from cardhall.rules.words import words_of
from games.models import Match

FACE = re.compile(r"\b(?:blue|green|red|yellow|orange|pink|purple|teal)-[a-z0-9-]+")


def faces_in(text, slug):
    """Those that are named as in actions, and those that are spoken as in sentences."""
    faces, spoken = set(FACE.findall(text)), words_of(GAMES[slug]).spoken
    named = {spoken(face): face for face in GAMES[slug].faces if FACE.fullmatch(face)}
    pattern = "|".join(sorted(map(re.escape, named), key=len, reverse=True))
    return faces | {named[words] for words in re.findall(pattern, text)}


def everything_told(client, match_id):
    paths = [f"/matches/{match_id}{tail}?text=true" for tail in ("", "/log")]
    paths += [f"/matches/{match_id}/export", "/matches"]
    texts = [client.get(path).text for path in paths]
    if client.key:
        bad = {"turn": 0, "action": "play wild"}
        texts.append(client.post(f"/matches/{match_id}/moves", json=bad).text)
        texts.append(
            client.post("/play?text=1", json={"seen": {match_id: 0}, "moves": [{"match": match_id, **bad}]}).text
        )
    return " ".join(texts)


@pytest.mark.parametrize("slug", ["uno", "uno-flip", "uno-power-grab"])
def test_no_answer_names_a_face_or_the_seed_that_the_caller_may_not_know(api, ada, bob, staff, seat_all, slug):
    bot = ada.new_bot("zed")
    match = seat_all(bot, bob, game=slug)
    seed = Match.objects.get().seed
    game, events = GAMES[slug].start(2, bytes.fromhex(seed))
    for step in range(15):
        seat = game.to_act[0]
        action = game.legal(seat)[0 if step % 4 == 0 else -1]
        match.step(action)
        events += game.apply(seat, action)
        if step % 7 == 0:
            for client, viewer in ((bot, 0), (bob, 1), (ada, None), (staff, None), (api, None)):
                told = everything_told(client, match.id)
                known = json.dumps([game.view(viewer), tell(events, viewer)])
                assert faces_in(told, slug) == set(FACE.findall(known))
                assert seed not in told


def test_a_drawn_face_is_told_to_the_drawer_alone_until_the_end(api, duel):
    mover, other = duel.mover, duel.other
    face = duel.step("draw")["view"]["hand"][-1]
    assert [face in json.dumps(client.log(duel, after=1)) for client in (mover, other, api)] == [True, False, False]
    other.ok("POST", f"/matches/{duel.id}/resign")
    assert face in json.dumps(api.log(duel, after=1))


def test_a_choice_in_a_beat_is_hidden_from_the_other_seat_for_the_whole_match(seat_all, ada, bob):
    race = seat_all(ada, bob, game="flip", options={"pace": "beats"})
    while len(ada.match(race)["to_act"]) < 2:
        race.step()
    before = bob.match(race)
    ada.move(ada.match(race))
    (hidden,) = bob.log(race, after=before["seq"])
    assert hidden["action"] is None
    assert "play" not in json.dumps(hidden["events"])
    assert bob.match(race)["view"] == before["view"]
    bob.move(before)
    assert bob.log(race, after=before["seq"])[0] == hidden


def test_a_player_who_has_left_is_a_spectator(api, ada, tasks):
    match = ada.new_match("me", "house:eager", "house:eager", seed="01" * 32, house_delay=0)
    resigned = ada.ok("POST", f"/matches/{match['id']}/resign")
    assert resigned["status"] == "active"
    assert resigned["view"] == ada.match(match)["view"] == api.match(match)["view"]
    assert resigned["you"]["legal"] == []
    assert ada.match(match, text="true")["you"]["text"] == "You have left this match."
    assert ada.log(match) == api.log(match)
