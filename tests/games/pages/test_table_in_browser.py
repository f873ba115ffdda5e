"""Matches played by clicking."""

import re

from playwright.sync_api import expect

from tests.support.browser import PHONE, assert_accessible, intercept
from tests.support.scripted import FLIP, POWER_GRAB, POWER_GRAB_MOVES, RACE_MOVES, RACE_SEED, UNO_FLIP, UNO_FLIP_MOVES
from tests.support.servers import wait_for
from tests.support.tables import button, click_through, deal, faces, moves_made, shows, sit


def test_two_people_in_two_browsers_play_uno_flip_to_its_end(server, people, page_of, new_page):
    match = people[0].new_match("me", "open", invite_only=True, **UNO_FLIP)
    host, friend = sit(page_of(people[0]), match), new_page(server.url)
    friend.goto(host.get_by_label("Invitation link").input_value())
    assert_accessible(host)
    button(friend, "Take a seat").click()
    pages = [host, friend]

    shows(host, 1)
    view = people[0].match(match)["view"]
    assert faces(host.locator(".near play-card")) == sorted(view["hand"])
    assert faces(host.locator(".others play-card")) == view["backs"][1]
    for seq, (seat, action) in enumerate(UNO_FLIP_MOVES, 1):
        shows(pages[seat], seq)
        if action == "challenge":
            expect(friend.locator("#table")).to_have_attribute("data-side", "dark")
            expect(friend.locator(".near .clock")).to_have_text(re.compile(r"[23]:\d\d"))
            assert_accessible(host)
            friend.reload()
        click_through(pages[seat], action)

    expect(host.get_by_role("heading", name="You won!")).to_be_visible()
    expect(friend.get_by_role("heading", name=f"{people[0].name} won!")).to_be_visible()
    expect(friend.get_by_role("log")).to_contain_text(f"{people[0].name} played yellow Flip.")
    expect(friend.get_by_role("log")).to_contain_text(f"You challenged {people[0].name}")
    assert moves_made(server.api, match) == UNO_FLIP_MOVES
    assert_accessible(host)


def test_power_grab_is_played_to_its_end_on_a_phone(people, page_of):
    match = deal(people, POWER_GRAB)
    page = sit(page_of(people[0], viewport=PHONE, reduced_motion="no-preference"), match)
    for seq, (seat, action) in enumerate(POWER_GRAB_MOVES, 1):
        shows(page, seq)
        if action.startswith("keep"):
            expect(page.locator(".near [data-tower]")).to_have_count(4)
            assert_accessible(page)
        if seat == 0:
            click_through(page, action)
        else:
            people[1].move(people[1].match(match), action)
    expect(page.get_by_role("heading", name="You won!")).to_be_visible()
    assert moves_made(people[0], match) == POWER_GRAB_MOVES


def test_flip_is_played_to_its_end_by_mouse_touch_and_keys(people, page_of):
    match = deal(people, FLIP)
    page = sit(page_of(people[0], has_touch=True), match)
    shows(page, 1)
    assert_accessible(page)
    button(page, "Flip!").click()
    shows(page, 2)
    while (match := people[0].match(match))["status"] == "active":
        plays = [action.split()[1:] for action in match["you"]["legal"] if action != "flip"]
        if not plays:
            mover = people[match["to_act"][-1]]
            mover.move(mover.match(match))
        else:
            face, pile = plays[-1]
            play_flip_card(page, face, int(pile), [face, "0"] in plays and pile == "1", way=match["you"]["turn"] % 12)
        shows(page, match["seq"] + 1)
        assert not plays or people[0].log(match, after=match["seq"])[0]["action"] == f"play {face} {pile}"
    assert moves_made(people[0], match)[0] == (0, "flip")
    assert match["result"]["ending"] == "won"
    expect(page.get_by_role("heading", name="won!")).to_be_visible()


def play_flip_card(page, face, pile, fits_both, way):
    slot = page.locator(f".near button:has([face='{face}'])").first
    if way < 2:
        for target in [slot, page.locator(".discards").nth(pile)][: 1 + fits_both]:
            target.tap() if way else target.click()
    else:
        for key in [slot.get_attribute("data-hotkey"), "ArrowRight"][: 1 + fits_both]:
            page.keyboard.press(key)


def test_in_a_race_a_second_move_waits_for_the_first_to_land(people, page_of):
    match = deal(people, FLIP | {"seed": RACE_SEED})
    page = page_of(people[0])
    held = intercept(page, "**/moves", lambda route: None)
    shows(sit(page, match), 1)
    for action in RACE_MOVES:
        page.locator(f".near button:has([face='{action.split()[1]}'])").click()
    # Playwright calls a handler only during one of its own calls.
    wait_for(lambda: page.title() and held)[0].continue_()
    shows(page, 3)
    assert moves_made(people[0], match) == [(0, action) for action in RACE_MOVES]


def test_a_forgotten_call_can_be_caught_and_a_spectator_sees_it_but_no_cards(server, people, page_of, new_page):
    match = deal(people, UNO_FLIP, [*UNO_FLIP_MOVES[:-2], (0, "play green-skip")])
    rival, spectator = sit(page_of(people[1]), match), sit(new_page(server.url), match)
    shows(spectator, 14)
    button(rival, "Catch!").click()
    expect(spectator.get_by_role("log")).to_contain_text(f"{people[1].name} caught {people[0].name}")
    expect(spectator.locator("[data-seat='0'] .name-plate")).to_contain_text("3 cards")
    assert set(faces(spectator.locator(".seat play-card[face]"))) == set()


def test_a_lost_answer_and_a_lost_stream_lose_nothing_and_the_round_is_summed_up(people, page_of):
    match = deal(people, UNO_FLIP | {"options": {}}, [*UNO_FLIP_MOVES[:-2], (0, "play green-skip")])
    page = page_of(people[0], allow=["net::ERR_FAILED"])

    def lose_the_answer(route):
        assert route.fetch().ok
        route.abort()

    lost_streams = intercept(page, "**/stream?*", lambda route: route.abort(), times=2)
    lost_answers = intercept(page, "**/moves", lose_the_answer)
    shows(sit(page, match), 14)
    with page.expect_response("**/moves") as retried:
        page.keyboard.press("u")
    assert retried.value.ok
    assert (len(lost_streams), len(lost_answers)) == (2, 1)
    expect(page.get_by_role("alert")).to_be_hidden(timeout=5000)
    shows(page, 15)
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="You took round 1")).to_be_visible()
    points = people[0].match(match)["view"]["scores"][0]
    expect(page.get_by_label("Summary")).to_contain_text(f"You scored {points} points")
    button(page, "Next round").click()
    expect(page.locator(".middle")).to_contain_text("Round 2")
    assert moves_made(people[0], match)[-3:] == [(0, "play green-skip"), (0, "uno"), (0, "play green-9")]


def test_a_stranger_plays_with_one_click_resigns_and_plays_again(server, new_page):
    page = new_page(server.url)
    page.goto("/")
    page.get_by_role("button", name=re.compile("Play now.*UNO Power Grab")).click()
    expect(page.locator(".others")).to_contain_text("Eager")
    first = page.url
    button(page, "How to play").click()
    expect(page.get_by_role("dialog")).to_contain_text("Instant UNO")
    button(page, "Close").click()
    button(page, "Resign").click()
    button(page, "Yes, leave").click()
    expect(page.get_by_role("heading", name="Eager won by resignation!")).to_be_visible()
    button(page, "Play again").click()
    expect(page).not_to_have_url(first)
    expect(page.locator("#status")).to_have_text("Playing")
