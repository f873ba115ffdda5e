import html
import json
import re

import pytest

from games.models import Match
from games.webhooks import delivery
from games.webhooks.call import CallFailed
from players.models import Player
from ratings.models import HeadToHead, Ladder, LedgerRow, Rating, Strength
from website.pages import bots


def words(page):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page)).split())


def test_a_bots_page_has_its_rank_and_each_versions_strength(hall, bob, visit):
    hall.bots("aa", owner=bob, version="old")
    hall.bots("bb")
    hall.rated_match("bb", "aa")
    hall.wait(1)
    bob.ok("PATCH", "/bots/aa", {"version": "new"})
    for _ in range(3):
        hall.rated_match("aa", "bb")
    hall.wait(5)
    profile = hall.get("/players/aa")
    new, old = profile["versions"]
    assert [(each["version"], each["matches"]) for each in (new, old)] == [("new", 3), ("old", 1)]
    assert new["strength"] == profile["ratings"][0]["strength"] != old["strength"]
    for page in (words(visit(bob).read("/bots/aa")), words(visit().read("/players/aa"))):
        assert f"Rank 1 · Running Elo {profile['ratings'][0]['rating']:.0f}" in page
        assert f"new In use 3 {new['strength']['value']:.0f}" in page
        assert f"old 1 {old['strength']['value']:.0f}" in page


def test_the_failed_call_behind_forfeits_stays_on_the_page_and_older_errors_can_be_read(hall, bob, visit, monkeypatch):
    def answer_500(*_):
        raise CallFailed("It answered 500.")

    monkeypatch.setattr(delivery, "call", answer_500)
    monkeypatch.setattr(bots, "ERRORS_PAGE", 10)
    bob.new_bot("hooked", webhook_url="https://bot.example/")
    for _ in range(4):
        bob.new_match("hooked", "house:eager", clock={"move_seconds": 1, "bank_seconds": 0})
    for _ in range(30):
        hall.wait(5)
    assert not hall.live()
    owner = visit(bob)
    assert re.search(
        r"Forfeited.{0,120}The last error before it.{0,60}It answered 500", words(owner.read("/bots/hooked"))
    )
    pages = [owner.read("/bots/hooked/errors")]
    while older := re.search(r'href="(\?cursor=[^"]+)"', pages[-1]):
        pages.append(owner.read(f"/bots/hooked/errors{older[1]}"))
    assert len(pages) > 1
    assert sum(page.count("Forfeited") for page in pages) == 4
    assert "No move came" not in owner.read("/bots/hooked/errors?kind=webhook")
    assert "answered 500" not in visit(hall.organiser).read("/bots/hooked/errors")


def test_a_webhook_that_answers_pings_but_makes_no_move_is_shown_as_failing(hall, bob, visit, monkeypatch):
    monkeypatch.setattr(delivery, "call", lambda *_: b'{"moves": []}')
    bob.new_bot("hooked", webhook_url="https://bot.example/")
    hall.wait(1)
    assert "Connection Online" in words(visit(bob).read("/bots/hooked"))
    bob.new_match("hooked", "house:eager", game="flip", options={"pace": "beats"})
    hall.wait(1)
    assert re.search(r"Connection Failing .*It gave no legal move", words(visit(bob).read("/bots/hooked")))


def test_walkovers_are_on_both_bots_pages(hall, bob, visit):
    hall.bots("asleep", owner=bob, online=False)
    hall.start("asleep", "house:eager", matches_per_pairing=4)
    for _ in range(3):
        hall.wait(20)
    for page in (visit(bob).read("/bots/asleep"), visit().read("/players/asleep")):
        assert "Cup Lost 4 matches unplayed, because it was offline" in words(page)
    assert "Cup Won 4 matches unplayed" in words(visit().read("/players/house:eager"))


def test_a_game_that_is_no_longer_installed_breaks_no_page_or_list(hall, bob, visit):
    hall.bots("aa", owner=bob)
    hall.bots("bb")
    hall.rated_match("aa", "bb")
    hall.wait(5)
    for model in (Match, HeadToHead, LedgerRow, Rating, Strength):
        model.objects.update(game="gone")
    Ladder.objects.update(game="gone", revision=9)
    hall.wait(5)
    assert Ladder.objects.get().fitted_revision == 9
    for path in ("/", "/bots/aa", "/players/aa?game=gone", "/players/bob", "/ratings/uno-flip"):
        visit(bob).read(path)
    assert [row["game"] for row in hall.get("/players/aa")["ratings"]] == ["gone"]
    assert len(hall.api.all("/ratings/ledger")) == 2
    assert len(hall.api.all("/ratings/head-to-head", player="aa")) == 1


def test_a_private_tournament_and_its_matches_are_on_no_outsiders_page(hall, bob, visit):
    hall.bots("aa", owner=bob)
    hall.bots("asleep", online=False)
    path = hall.open("house:eager", name="Secret", private=True, entry_code="open-sesame", matches_per_pairing=1)
    for name in ("aa", "asleep"):
        hall.clients[name].ok("POST", f"{path}/entries", {"bot": name, "entry_code": "open-sesame"})
    hall.organiser.ok("POST", f"{path}/start")
    for _ in range(2):
        hall.wait(16, "aa")
    assert "Secret" in visit(bob).read("/bots/aa")
    hidden = ["Secret", *Match.objects.values_list("id", flat=True)]
    assert len(hidden) > 1
    for path in ("/", "/players/aa", "/players/asleep", "/players/house:eager"):
        page = visit().read(path)
        assert [each for each in hidden if each in page] == [], path


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        ({"action": "play nothing"}, "Its action is not one of `you.legal`."),
        ({"turn": 5}, "You are on turn 0, not 5."),
        ({"match": "another"}, "Its moves were for other matches."),
        (None, "Its answer had no move."),
    ],
)
def test_a_webhooks_bad_move_is_named_and_every_page_says_that_it_fails(hall, bob, visit, monkeypatch, move, cause):
    def answer(url, secret, body, *_):
        turns = json.loads(body)["turns"] if move else []
        good = [{"match": each["id"], "turn": 0, "action": each["you"]["legal"][0]} for each in turns]
        return json.dumps({"moves": [each | move for each in good]}).encode()

    monkeypatch.setattr(delivery, "call", answer)
    bob.new_bot("hooked", webhook_url="https://bot.example/")
    bob.new_match("hooked", "house:eager", game="flip", options={"pace": "beats"})
    hall.wait(1)
    assert cause in words(visit(bob).read("/bots/hooked"))
    assert any(cause in each["detail"] for each in bob.all("/bots/hooked/incidents"))
    for path in ("/bots", "/bots/hooked", "/players/hooked", "/players/bob"):
        assert "Failing" in visit(bob).read(path), path


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        (b'{"moves": []}', "It answered."),
        (b'{"move": "draw"}', "It is missing."),
        (b'{"moves": [{"match": "m", "turn": 0, "action": "draw"}]}', "the call had no turn in it"),
    ],
)
def test_a_test_call_shows_its_outcome_where_the_button_is(hall, bob, visit, monkeypatch, answer, outcome):
    monkeypatch.setattr(delivery, "call", lambda *_: answer)
    bob.new_bot("hooked", webhook_url="https://bot.example/")
    page = visit(bob)
    address, anchor = page.post("/bots/hooked/ping", page.form())["Location"].split("#")
    assert anchor == "connection"
    assert "on its way" in page.read(address)
    hall.wait(1)
    assert outcome in words(page.read(address))


def test_a_hosted_bots_settings_offer_only_what_applies(hall, bob, visit):
    hall.bots("aa", owner=bob)
    page = visit(bob)
    stale = page.form("/bots/aa/settings", version="mine", max_matches=3, accepts="owner")
    Player.objects.filter(name="aa").update(hosted=True, version="#1")
    assert list(page.get("/bots/aa/settings").context["form"].fields) == ["max_matches", "accepts", "ladder"]
    assert page.post("/bots/aa/settings", stale).status_code == 302
    assert Player.objects.values_list("version", "max_matches").get(name="aa") == ("#1", 3)


def test_a_bots_page_remembers_finished_tournaments(hall, bob, visit):
    hall.bots("aa", "bb", owner=bob)
    hall.play_out(hall.start("aa", "bb", matches_per_pairing=1), ["aa", "bb"])
    assert re.search("Entered in Cup .{0,100}Finished", words(visit(bob).read("/bots/aa")))


def test_a_finished_tournament_has_an_organise_panel_only_if_there_is_something_in_it(hall, staff, visit):
    hall.bots("aa", "bb")
    for format, offered in (("duel", False), ("round_robin", True)):
        path = hall.start("aa", "bb", format=format, matches_per_pairing=2)
        assert ">Organise<" in visit(staff).read(path)
        hall.play_out(path, ["aa", "bb"])
        assert (">Organise<" in visit(hall.organiser).read(path), ">Organise<" in visit(staff).read(path)) == (
            offered,
            False,
        )
