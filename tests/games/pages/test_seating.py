import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Barrier

import httpx
import pytest

from games.pages.catalogue import CATALOGUE
from players.models import Player
from tests.support.clients import PASSWORD
from tests.support.tables import deal, invitation, shown, words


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
    path, token = link.split("#invite=")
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


@pytest.mark.parametrize(("fields", "players"), [({"opponent": "bob"}, "bob"), ({"friends": 1}, None)])
def test_a_house_bot_sits_only_when_no_one_else_is_asked(ada, bob, visit, fields, players):
    untouched = re.search(r'<input[^>]*name="bots"[^>]*>', visit().read("/play"))[0]
    assert "value=" not in untouched
    match = shown(visit(ada).submit("/play", game="flip", bots="", **fields))
    assert [seat["player"] for seat in match["seats"]] == ["ada", players]


def test_a_table_that_is_too_big_says_who_was_counted(bob, visit):
    refusal = words(visit().submit("/play", game="flip", opponent="bob", bots=1))
    assert "This table has you, bob and 1 house bot." in refusal


def test_no_refusal_speaks_api(ada, bob, visit):
    bob.new_bot("shy")
    path = invitation(visit(ada).submit("/play", friends=1)).split("?")[0]
    refusals = {
        "No player is named nobody": visit().submit("/play", opponent="nobody"),
        "only from its owner": visit().submit("/play", opponent="shy"),
        "by invitation": visit().submit(f"{path}/join", invite="wrong"),
        "house rules": visit(ada).submit("/play", rated="on", jump_in="on"),
    }
    for why, page in refusals.items():
        assert why in words(page)
        assert not re.search(r'`|"me"|"open"|"anyone"', words(page).split("How to play")[0]), why


def test_the_form_has_every_option_of_every_game_and_sends_only_those_of_the_chosen_one(visit):
    page = visit().read("/play")
    for game in CATALOGUE.values():
        assert [option.name for option in game.rules.known_options if f'name="{option.name}"' not in page] == []
    chosen = {"stacking": "higher", "seven_zero": "on", "hand_size": 4, "reverse_skips": "False", "pace": "nonsense"}
    table = visit().submit("/play", game="uno", **chosen)
    wanted = {"stacking": "higher", "seven_zero": True, "hand_size": 4, "reverse_skips": False, "jump_in": False}
    assert wanted.items() <= shown(table)["options"].items()
    assert len(table.context["rules"]) == 4
    assert all(rule in words(table) for rule in table.context["rules"])
    assert "seven_zero" not in shown(visit().submit("/play", game="uno-flip", **chosen))["options"]
    assert "Select a valid choice" in visit().submit("/play", game="flip", **chosen).text


def test_a_friend_gives_up_a_seat_and_the_host_starts_with_those_who_came(visit):
    host, leaver, stayer = visit(), visit(), visit()
    path, token = invitation(host.submit("/play", friends=3)).split("#invite=")
    assert "needs 2 players" in host.submit(f"{path}/start").text
    for friend in (leaver, stayer):
        friend.submit(f"{path}/join", invite=token)
    assert "You gave up your seat" in leaver.submit(f"{path}/leave").text
    assert shown(stayer.submit(f"{path}/start"))["status"] == "waiting"
    match = shown(host.submit(f"{path}/start"))
    assert (match["status"], [seat["player"] for seat in match["seats"]]) == ("active", [host.name, stayer.name])
    assert shown(host.submit(f"{path}/start"))["seq"] == match["seq"]


def test_a_private_match_is_on_no_page_of_a_stranger_but_opens_with_its_link(ada, bob, visit):
    host, stranger = visit(ada), visit(bob)
    link = invitation(host.submit("/play", friends=1, private="on"))
    path, token = link.split("#invite=")
    id = path.split("/")[-1]

    def assert_hidden():
        for visitor in (stranger, visit()):
            for route in ("", "?invite=wrong", "/positions"):
                assert visitor.get(path + route).status_code == 404, route
            for route in ("join", "leave", "start", "again"):
                assert visitor.submit(f"{path}/{route}").status_code == 404, route
            for page in ("/", "/matches", "/matches?player=ada", "/matches?status=active", "/players/ada"):
                assert id not in visitor.read(page), page

    assert_hidden()
    assert id in host.read("/")
    friend = visit()
    assert shown(friend.submit(f"{path}/join", invite=token))["status"] == "active"
    assert_hidden()
    ada.ok("POST", f"/matches/{id}/resign")
    assert_hidden()
    assert id in host.read("/matches?player=ada")
    assert stranger.get(stranger.get(link).context["source"]["url"]).json()
    assert shown(friend.submit(f"{path}/again"))["private"]


def test_the_others_are_told_of_a_rematch_until_it_is_cancelled(ada, bob, visit):
    past = deal([ada, bob], {})
    bob.ok("POST", f"/matches/{past['id']}/resign")
    path, asker, other = f"/matches/{past['id']}", visit(bob), visit(ada)

    def waiting(visitor):
        return visitor.get(path).context["waiting_to_play_again"]

    assert waiting(other) == []
    first = shown(asker.submit(f"{path}/again"))
    assert [waiting(visitor) for visitor in (other, asker, visit())] == [["bob"], [], []]
    assert "bob wants to play again." in other.read(path)
    assert shown(asker.submit(f"{path}/again"))["id"] == first["id"]
    bob.ok("POST", f"/matches/{first['id']}/resign")
    assert waiting(other) == []
    assert shown(other.submit(f"{path}/again"))["id"] != first["id"]


@pytest.mark.slow
def test_friends_who_press_play_again_together_meet_at_one_table(server):
    friends = [server.person() for _ in range(3)]
    together = Barrier(3, timeout=60)

    def log_in(person):
        browser = stack.enter_context(httpx.Client(base_url=server.url, trust_env=False, timeout=60))
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', browser.get("/login").text)[1]
        browser.post("/login", data={"csrfmiddlewaretoken": token, "login": person.name, "password": PASSWORD})
        return browser, {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}

    def ask(visitor, past):
        browser, form = visitor
        together.wait()
        return browser.post(f"/matches/{past['id']}/again", data=form).headers["location"]

    with ExitStack() as stack, ThreadPoolExecutor(3) as pool:
        visitors, match = [log_in(person) for person in friends], deal(friends, {})
        for _ in range(3):
            for person in friends[1:]:
                person.ok("POST", f"/matches/{match['id']}/resign")
            (table,) = set(pool.map(ask, visitors, [match] * 3))
            match = friends[0].ok("GET", table)
            assert match["status"] == "active"


def test_how_to_play_gives_each_games_own_points_and_house_rules(visit):
    uno, flip, race = (words(visit().get(f"/rules/{slug}")) for slug in ("uno", "uno-flip", "flip"))
    assert "face value, Draw Two 20, Reverse 20, Skip 20, Wild 50, Wild Draw Four 50." in uno
    assert "Draw One 10," in flip
    assert ["Stacking." in page for page in (uno, flip, race)] == [True, True, False]
    assert ["Seven-zero." in page for page in (uno, flip)] == [True, False]
