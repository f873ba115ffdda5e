"""Gathering at a table: its links, a host who has gone, and a rematch that went on without someone."""

from playwright.sync_api import expect

from tests.support.browser import PHONE, assert_accessible
from tests.support.tables import button, deal, shown, words


def test_those_who_sit_can_start_once_the_hosts_account_is_gone(ada, bob, visit):
    path = f"/matches/{ada.new_match('me', 'bob', 'house:eager', 'open')['id']}"
    ada.ok("POST", f"{path}/leave")
    bob.ok("POST", f"{path}/join")
    friend = visit(bob)
    assert 'id="start"' not in friend.read(path)
    assert ada.delete("/me").status_code == 204
    assert ['id="start"' in visitor.read(path) for visitor in (friend, visit())] == [True, False]
    assert shown(friend.submit(f"{path}/start"))["status"] == "active"


def test_one_who_presses_play_again_too_late_is_offered_to_watch(ada, bob, visit):
    past = ada.new_match("me", "bob", "house:eager", private=True)
    path = f"/matches/{past['id']}"
    for person, verb in ((bob, "join"), (bob, "resign"), (ada, "resign")):
        person.ok("POST", f"{path}/{verb}")
    rematch, late = shown(visit(ada).submit(f"{path}/again"))["id"], visit(bob)
    ada.ok("POST", f"/matches/{rematch}/start")
    page = late.submit(f"{path}/again")
    assert "The others went on without you" in words(page)
    assert "Set up another table" in words(page)
    assert shown(late.get(page.context["link"].replace("#", "?")))["id"] == rematch


def test_a_private_match_without_its_token_says_what_to_ask_for(ada, bob, visit):
    private, stranger = deal([ada, bob], {"private": True}), visit()
    hidden, absent = (stranger.get(f"/matches/{id}") for id in (private["id"], "a" * len(private["id"])))
    assert (hidden.status_code, "ask its host for the link" in words(hidden)) == (404, True)
    assert words(hidden) == words(absent)


def test_the_links_that_a_host_would_share_work_for_a_stranger(server, new_page):
    host, friend, watcher = (new_page(server.url, viewport=PHONE, allow=["status of 404"]) for _ in range(3))
    host.goto("/play?game=uno&friends=2")
    host.get_by_label("Private").check()
    button(host, "Deal").click()
    host.wait_for_url(lambda url: "invite=" in url)
    host.get_by_label("House bot").select_option("Random")
    button(host, "Add this house bot").dblclick()
    expect(host.locator("#waiting-seats li")).to_contain_text(["(you)", "Random", "Open seat"])
    expect(host.locator("#waiting-room play-card svg")).to_have_count(5)
    expect(host.get_by_text("Let someone watch")).to_be_hidden()
    assert_accessible(host)
    button(host, "Cancel the table").click()

    friend.goto(host.url)
    button(friend, "Take a seat").click()
    expect(host.get_by_text("Let someone watch")).to_be_visible()
    button(host, "Yes, cancel").click()
    expect(host.get_by_text("nothing was done")).to_be_visible()
    expect(host.locator("#status")).to_have_text("Playing")

    for page in (host, friend):
        button(page, "Resign").click()
        button(page, "Yes, leave").click()
    host.get_by_role("link", name="Watch the replay").click()
    button(host, "Next move").click()
    expect(host.locator("#permalink")).to_contain_text("Move 1 of")
    watcher.goto(host.locator("#permalink").get_attribute("href"))
    expect(watcher.locator("#permalink")).to_contain_text("Move 1 of")
