import json
import subprocess

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from cardhall.referee import Referee
from common import limits
from games.models import Incident, Match
from games.pages import replay_files
from games.pages.catalogue import CATALOGUE
from players.models import Player
from tests.support.scripted import UNO_FLIP, UNO_FLIP_MOVES
from tests.support.servers import CARDHALL
from tests.support.tables import deal, shown, words


def as_in_the_api(positions):
    return [
        {name: value for name, value in position["entry"].items() if name not in ("text", "turn")}
        for position in positions
    ]


def test_a_running_match_gives_away_no_hand_or_seed(ada, visit):
    match = ada.new_match("me", "house:eager")
    page = visit().get(f"/matches/{match['id']}")
    assert shown(page)["view"]["hand"] is None
    assert Match.objects.get().seed not in page.text
    for visitor in (visit(), visit(ada)):
        assert visitor.get(f"/matches/{match['id']}/positions").status_code == 409


@pytest.mark.parametrize("game", CATALOGUE)
def test_a_replay_has_each_position_as_its_player_saw_it(ada, visit, monkeypatch, game):
    monkeypatch.setattr(limits, "LOG_PAGE", 7)
    match = ada.new_match("me", "house:eager", game=game, seed="5" * 64, house_delay=0, options={"max_moves": 24})
    seen = [match]
    while match["status"] == "active":
        seen.append(match := ada.move(match) if match["you"]["legal"] else ada.match(match))
    visitor, positions = visit(), []
    while stretch := visitor.get(f"/matches/{match['id']}/positions?after={len(positions)}").json():
        assert len(stretch) <= 7
        positions += stretch
    assert as_in_the_api(positions) == ada.log(match)
    for live in seen:
        position = positions[live["seq"] - 1]
        assert position["hands"][0] == live["view"].get("hand")
        public = {name: value for name, value in live["view"].items() if name not in ("hand", "backs")}
        assert public.items() <= position["view"].items()


def test_a_replay_goes_on_past_a_resignation(ada, visit, tasks):
    match = ada.new_match("me", "house:eager", "house:eager", seed="5" * 64, options={"target_score": 1})
    ada.ok("POST", f"/matches/{match['id']}/resign")
    tasks.tick()
    match = ada.match(match)
    last = visit().get(f"/matches/{match['id']}/positions").json()[-1]
    assert (last["entry"]["seq"], last["view"]["scores"]) == (match["seq"], match["result"]["scores"])


def played_out(person, **options):
    terms = {"seed": "5" * 64, "house_delay": 0, "options": {"max_moves": 60} | options}
    return person.play_out(person.new_match("me", "house:eager", **terms))


def every_page(fetch):
    positions = []
    while page := fetch(len(positions)).json():
        positions += page
    return positions


def test_paging_through_a_replay_makes_each_move_once(ada, visit, monkeypatch):
    monkeypatch.setattr(limits, "LOG_PAGE", 7)
    match, visitor, moves, move = played_out(ada), visit(), [], Referee.move
    monkeypatch.setattr(Referee, "move", lambda *args: moves.append(args) or move(*args))
    positions = every_page(lambda after: visitor.get(f"/matches/{match['id']}/positions?after={after}"))
    assert len(moves) == len(positions) - 1 == 60
    assert visitor.get(f"/matches/{match['id']}/positions?after=30").json() == positions[30:37]


def test_a_replay_from_one_seat_holds_exactly_what_that_seat_was_told(ada, bob, visit):
    match = deal([ada, bob], UNO_FLIP, UNO_FLIP_MOVES[:-1])
    view, log = bob.match(match)["view"], bob.log(match)
    ada.ok("POST", f"/matches/{match['id']}/resign")
    *positions, _ = visit().get(f"/matches/{match['id']}/positions?seat=1").json()
    assert as_in_the_api(positions) == log
    assert (positions[-1]["view"], positions[-1]["hands"]) == (view, [None, view["hand"]])
    assert visit().get(f"/matches/{match['id']}/positions?seat=2").status_code == 400


def test_notes_are_on_the_page_of_the_bots_owner_alone_and_only_at_the_end(ada, bob, visit):
    bot = ada.new_bot("noter")
    match = deal([bot, bob], UNO_FLIP)
    path = f"/matches/{match['id']}"
    bot.ok("POST", f"{path}/moves", {"turn": 0, "action": "draw", "note": "my plan"})
    assert "my plan" not in visit(ada).read(path)
    bot.ok("POST", f"{path}/resign")
    assert ["my plan" in visit(person).read(path) for person in (ada, bob, None)] == [True, False, False]


def test_a_forfeit_is_explained_to_all_and_its_errors_are_shown_to_the_owner(ada, bob, visit, time, tasks):
    bot = ada.new_bot("sleepy")
    match = deal([bot, bob], UNO_FLIP | {"clock": {"move_seconds": 2, "bank_seconds": 5}})
    bot.post(f"/matches/{match['id']}/moves", json={"turn": 0, "action": "play pink-17"})
    Incident.objects.create(player=Player.objects.get(name="sleepy"), kind="webhook", detail="It answered 500.")
    while (match := bob.match(match))["status"] == "active":
        bob.move(match) if 1 in match["to_act"] else time.passes(8)
    owner, other = (words(visit(person).get(f"/matches/{match['id']}")) for person in (ada, bob))
    for told in ("sleepy missed 3 moves, and forfeited.", "its webhook failed", "not legal", "allows 2 s a move"):
        assert told in owner
        assert told in other
    for secret in ("It answered 500.", "play pink"):
        assert (secret in owner, secret in other) == (True, False)


def upload(visitor, content):
    return visitor.submit("/replay", file=SimpleUploadedFile("match.json", content))


def file_positions(visitor, recording, after=0):
    token = {"X-CSRFToken": visitor.form()["csrfmiddlewaretoken"]}
    return visitor.post(f"/replay/positions?after={after}", {"recording": recording}, headers=token)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_exported_file_replays_as_the_stored_match_does(ada, visit, monkeypatch, encoding):
    monkeypatch.setattr(limits, "LOG_PAGE", 25)
    match, visitor = played_out(ada), visit()
    export = ada.ok("GET", f"/matches/{match['id']}/export")
    page = upload(visitor, json.dumps(export, indent=2).encode(encoding))
    assert (shown(page)["result"], shown(page)["seq"]) == (match["result"], match["seq"])
    from_file = every_page(lambda after: file_positions(visitor, page.context["source"]["recording"], after))
    stored = every_page(lambda after: visitor.get(f"/matches/{match['id']}/positions?after={after}"))
    for one, other in zip(from_file, stored, strict=True):
        assert (one["view"], one["hands"], one["entry"]["events"]) == (
            other["view"],
            other["hands"],
            other["entry"]["events"],
        )
    assert file_positions(visitor, page.context["source"]["recording"][1:]).status_code == 400


def test_a_file_that_the_arena_saved_opens_with_its_notes(visit, tmp_path):
    (tmp_path / "noter.py").write_text("def choose(turn):\n    turn.note('first one')\n    return turn.legal[0]\n")
    arena = ["arena", "noter.py", "house:eager", "-n", "1", "--seed", "1", "-o", "max_moves=20", "--save", "saved"]
    subprocess.run([*CARDHALL, *arena], cwd=tmp_path, check=True, capture_output=True)
    (file,) = (tmp_path / "saved").glob("*.json")
    assert {note for _, note in upload(visit(), file.read_bytes()).context["notes"]} == {"first one"}


def test_a_file_that_cannot_be_replayed_is_refused_with_the_reason(ada, visit, monkeypatch):
    export = ada.ok("GET", f"/matches/{played_out(ada)['id']}/export")
    unplayed = ada.ok("POST", f"/matches/{ada.new_match('me', 'open')['id']}/resign")
    files = {
        "This file is empty": b"",
        "It is not text": b"\x89PNG",
        "It is not JSON": b"hello",
        "this is not an export": json.dumps(unplayed).encode(),
        "cancelled before the deal": ada.get(f"/matches/{unplayed['id']}/export").content,
        "not the deal that was promised": json.dumps(export | {"seed": "6" * 64}).encode(),
        "There is no game": json.dumps(export | {"game": "snap\ud800"}).encode(),
        "before the match is over": json.dumps(export | {"log": export["log"][:5]}).encode(),
        "This file is over 16 MB": b" " * (replay_files.MOST_BYTES + 1),
    }
    for why, content in files.items():
        assert why in words(upload(visit(), content))
    assert "Choose a file" in visit().submit("/replay").text


@pytest.mark.parametrize(
    "junk", [None, 7, "\ud800", [], [{"seq": [], "note": 1}, {"seq": 2, "note": "\ud800"}], {"a": 1}]
)
def test_the_fields_of_a_file_that_verify_ignores_may_hold_anything(ada, visit, junk):
    export = ada.ok("GET", f"/matches/{played_out(ada, max_moves=4)['id']}/export")
    export |= dict.fromkeys(["id", "notes", "tournament", "clock", "ended_at", "void_reason"], junk)
    export["seats"][0] |= dict.fromkeys(["player", "display_name", "left"], junk)
    export["log"][1]["at"] = export["log"][0]["by"] = junk
    visitor = visit()
    page = upload(visitor, json.dumps(export).encode())
    assert len(file_positions(visitor, page.context["source"]["recording"]).json()) == 5
