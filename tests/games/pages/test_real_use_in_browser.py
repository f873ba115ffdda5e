"""What people do besides playing: double clicks, Back, many tabs, phones, leaving and being logged out."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, assert_accessible, go_back
from tests.support.clients import PASSWORD
from tests.support.scripted import POWER_GRAB, POWER_GRAB_MOVES, UNO_FLIP, UNO_FLIP_MOVES
from tests.support.tables import button, click_card, click_through, deal, moves_made, shows, sit


def test_play_now_makes_one_match_for_a_double_click_and_another_after_back(server, new_page):
    page = new_page(server.url)
    page.goto("/")
    play_now = page.get_by_role("button", name=re.compile("Play now.*UNO Flip"))
    play_now.dblclick(delay=30)
    expect(page.locator("#status")).to_have_text("Playing")
    first = page.url
    go_back(page)
    play_now.click()
    expect(page.locator("#status")).to_have_text("Playing")
    assert page.url != first
    assert len(page.request.get("/api/v1/matches?player=me").json()["results"]) == 2


def test_a_double_click_on_a_card_does_not_play_the_one_that_slides_under_it(people, page_of):
    before = UNO_FLIP_MOVES[:10]
    match = deal(people, UNO_FLIP, before)
    page = sit(page_of(people[0]), match)
    shows(page, 11)
    # The red Skip can follow the red Draw One. The pointer is where it comes to lie.
    box = page.locator(".near [data-face='red-draw-one']").bounding_box()
    page.mouse.move(box["x"] + box["width"] - 8, box["y"] + 40)
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        shows(page, 12)
    assert page.locator(".near .playable:hover").get_attribute("data-face") == "red-skip"
    page.keyboard.press("d")
    shows(page, 13)
    assert moves_made(people[0], match) == [*before, (0, "play red-draw-one"), (0, "draw")]


def test_on_a_phone_a_challenge_is_explained_in_view_and_stays_there(people, page_of):
    match = deal(people, UNO_FLIP, UNO_FLIP_MOVES[:5])
    page = sit(page_of(people[1], viewport=PHONE), match)
    expect(page.locator(".prompt")).to_contain_text("it is a bluff if its player held teal")
    button(page, "Challenge").click()
    shows(page, 7)
    line = page.locator("#log p").last
    expect(line).to_contain_text(re.compile(r"who held (no )?teal: it was"))
    assert line.inner_text().count(" drew ") == 1
    expect(line).to_be_in_viewport()
    people[0].move(people[0].match(match), UNO_FLIP_MOVES[6][1])
    shows(page, 8)
    expect(page.locator(".bubble")).to_have_count(0)
    expect(page.locator(".recap")).to_contain_text("You challenged")
    expect(page.locator(".near .name-plate")).to_be_in_viewport()


def test_the_tower_picker_says_what_each_tower_blocks_and_a_block_stays_on_the_table(people, page_of):
    match = deal(people, POWER_GRAB)
    page = sit(page_of(people[0], viewport=PHONE), match)
    click_card(page, "wild-grab")
    button(page, "Yellow").click()
    blocks = ["Blocks Skip", "Blocks Draw Two", "Blocks Wild Draw Four", "Blocks Draw One"]
    expect(page.locator(".tower-choice")).to_contain_text(blocks)
    page.keyboard.press("Escape")
    for seat, action in POWER_GRAB_MOVES[:4]:
        people[seat].move(people[seat].match(match), action)
    expect(page.locator(".recap")).to_contain_text("You blocked the Wild Draw Four with tower O.")
    click_through(page, POWER_GRAB_MOVES[4][1])
    expect(page.locator(".recap")).to_be_hidden()


@pytest.mark.parametrize("key", ["Enter", "Escape"])
def test_a_key_closes_a_rounds_summary(people, page_of, key):
    match = deal(people, UNO_FLIP | {"options": {}}, UNO_FLIP_MOVES[:-1])
    page = sit(page_of(people[0]), match)
    click_through(page, UNO_FLIP_MOVES[-1][1])
    expect(page.get_by_label("Summary")).to_be_visible()
    page.keyboard.press(key)
    expect(page.get_by_label("Summary")).to_be_hidden()


def test_one_who_resigns_at_a_table_of_four_becomes_a_spectator(people, page_of):
    match = people[0].new_match("me", *["house:eager"] * 3, house_delay=30)
    page = sit(page_of(people[0]), match)
    button(page, "Resign").click()
    button(page, "Yes, leave").click()
    for _ in ("at once", "after a reload"):
        expect(page.locator("#status")).to_have_text("Watching")
        expect(page.get_by_text("You resigned, so you are watching")).to_be_visible()
        expect(page.locator(".seat play-card[face]")).to_have_count(0)
        expect(button(page, "Resign")).to_be_hidden()
        page.reload()


def test_guests_gather_at_a_private_table_leave_start_and_are_told_of_a_rematch(server, new_page):
    # A private link is a 404 until the page has passed its token on.
    host, leaver, friend = (new_page(server.url, viewport=PHONE, allow=["status of 404"]) for _ in range(3))
    host.goto("/play?game=uno&friends=3")
    host.get_by_label("Private").check()
    button(host, "Deal").click()
    expect(host.locator(".mine")).to_have_text(re.compile(r"^Guest \w{4} \(you\)$"))
    expect(host.locator("#start")).to_be_hidden()
    for guest in (leaver, friend):
        guest.goto(host.get_by_label("Invitation link").input_value())
        expect(guest.locator("#waiting-seats li")).to_have_count(4)
        button(guest, "Take a seat").click()
    expect(host.locator("#start")).to_have_text("Start with these 3")
    assert_accessible(host)
    button(leaver, "Give up my seat").click()
    button(host, "Start with these 2").click()

    name = friend.locator(".others .who span").last
    expect(name).to_have_text(re.compile(r"^Guest \w{4}$"))
    assert name.evaluate("name => name.scrollWidth <= name.clientWidth")
    button(friend, "Resign").click()
    button(friend, "Yes, leave").click()
    button(friend, "Play again").click()
    expect(host.locator("#rematch")).to_have_text(re.compile(r"Guest \w{4} wants to play again."))
    button(host, "Play again").click()
    for page in (host, friend):
        expect(page.locator("#status")).to_have_text("Playing")
    assert host.url.partition("#")[0] == friend.url.partition("#")[0]


def test_eight_seated_tabs_over_plain_http_all_follow_their_matches_and_stall_nothing(people, page_of):
    first = page_of(people[0])
    tabs = [first, *(first.context.new_page() for _ in range(7))]
    matches = [deal(people, UNO_FLIP) for _ in tabs]
    for tab, match in zip(tabs, matches, strict=True):
        shows(sit(tab, match), 1)
    for match in matches:
        people[0].move(people[0].match(match), "play yellow-flip")
    for tab in tabs:
        shows(tab, 2)
    click_through(first, "color teal")
    shows(first, 3)
    assert first.context.new_page().goto("/matches").ok


@pytest.mark.parametrize("private", [False, True])
def test_a_table_whose_session_has_ended_hides_the_hand_and_leads_back(server, page_of, private):
    person = server.person()
    match = person.new_match("me", "house:eager", private=private, **UNO_FLIP)
    page = sit(page_of(person, allow=["status of 401", "status of 404"]), match)
    shows(page, 1)
    other_tab = page.context.new_page()
    other_tab.goto("/account")
    button(other_tab, "Log out").click()
    expect(page.get_by_role("heading", name="You have been logged out")).to_be_visible()
    expect(page.locator("#table play-card")).to_have_count(0)
    page.get_by_role("link", name="Log in again").click()
    page.get_by_label("Name").fill(person.name)
    page.get_by_label("Password").fill(PASSWORD)
    button(page, "Log in").click()
    expect(page.locator("#status")).to_have_text("Playing")
