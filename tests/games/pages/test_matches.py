import html
import re

import pytest

from common import limits
from games.models import Match
from games.pages import lists
from games.pages.catalogue import CATALOGUE
from players.models import Player


def shown(page):
    return page.context["shown"]


def invitation(page):
    return html.unescape(re.search(r'value="http://localhost([^"]+)" aria-label="Invitation link"', page.text)[1])


@pytest.mark.parametrize("game", CATALOGUE)
def test_play_now_seats_a_guest_against_a_house_bot_at_a_persons_pace(visit, game):
    visitor = visit()
    match = shown(visitor.submit("/play", game=game))
    assert (match["game"], match["status"], match["you"]["seat"]) == (game, "active", 0)
    assert [seat["player"] for seat in match["seats"]] == [visitor.name, "house:eager"]
    assert match["house_delay"] >= 1
    assert match["clock"]["move_seconds"] >= 120
    assert match["id"] in [own.pk for own in visitor.get("/").context["own"]]
    visitor.submit("/play", game=game)
    assert Player.objects.filter(is_guest=True).count() == 1


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"game": "flip", "bots": 2}, "Flip takes 2 seats, not 3"),
        ({"bots": 0}, "takes 2 to 10 seats, not 1"),
        ({"game": "chess"}, "Select a valid choice"),
        ({"rated": "on"}, "Sign up or log in to play rated"),
    ],
)
def test_a_table_that_cannot_be_set_says_why_and_admits_no_guest(visit, fields, why):
    assert why in visit().submit("/play", **fields).text
    assert not Player.objects.exists()


@pytest.mark.parametrize("game", CATALOGUE)
def test_a_member_can_play_rated(ada, visit, game):
    assert shown(visit(ada).submit("/play", game=game, rated="on"))["rated"]


def test_only_the_link_lets_a_friend_sit(visit):
    host, friend = visit(), visit()
    link = invitation(host.submit("/play", friends=1, bots=1))
    path, token = link.split("?invite=")
    assert token not in friend.read(path)
    assert "Take a seat" not in friend.read(path)
    assert shown(friend.submit(f"{path}/join", invite="0" * 24))["you"] is None
    assert "Take a seat" in friend.read(link)
    match = shown(friend.submit(f"{path}/join", invite=token))
    assert (match["status"], match["you"]["seat"]) == ("active", 1)


def test_a_challenge_shows_on_the_home_page_and_a_declined_one_says_so(ada, bob, visit):
    match = shown(visit(ada).submit("/play", bots=0, opponent=" BOB "))
    assert [own.pk for own in visit(bob).get("/").context["own"]] == [match["id"]]
    bob.ok("POST", f"/matches/{match['id']}/decline")
    assert "was declined" in visit().read(f"/matches/{match['id']}")


def test_two_who_ask_to_play_again_meet_at_one_table(ada, bob, visit):
    past = ada.new_match("me", "bob", options={"target_score": 7})
    bob.ok("POST", f"/matches/{past['id']}/join")
    bob.ok("POST", f"/matches/{past['id']}/resign")
    assert visit().submit(f"/matches/{past['id']}/again").status_code == 403
    first, second = (shown(visit(person).submit(f"/matches/{past['id']}/again")) for person in (bob, ada))
    assert first["id"] == second["id"] != past["id"]
    assert (second["status"], second["options"]["target_score"]) == ("active", 7)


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
    assert [position["entry"] for position in positions] == ada.log(match)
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


def test_the_list_is_filtered_and_paged(ada, bob, visit, monkeypatch):
    monkeypatch.setattr(lists, "PAGE", 2)
    wanted = [ada.new_match("me", "house:eager", game="flip")["id"] for _ in range(3)]
    ada.new_match("me", "house:eager")
    bob.new_match("me", "house:eager", game="flip")
    first = visit().get("/matches?player=Ada&game=flip")
    second = visit().get("/matches" + html.unescape(re.search(r'href="(\?[^"]+)">Older', first.text)[1]))
    assert sorted(match.pk for page in (first, second) for match in page.context["matches"]) == sorted(wanted)
    assert "No player is named" in visit().read("/matches?player=nobody")
