import json
import re

from playwright.sync_api import expect

from tests.support.browser import PHONE, assert_accessible
from tests.support.scripted import UNO_FLIP, UNO_FLIP_MOVES
from tests.support.servers import unique
from tests.support.tables import button, deal, faces, shows, sit

HOSTILE = "<img src=x onerror=alert(1)>"


def test_a_replay_is_stepped_through_with_every_hand_open(server, people, new_page):
    match = deal(people, UNO_FLIP)
    dealt = [sorted(person.match(match)["view"]["hand"]) for person in people]
    for seat, action in UNO_FLIP_MOVES:
        people[seat].move(people[seat].match(match), action)
    page = sit(new_page(server.url), match)
    shows(page, 1)
    assert [faces(page.locator(f"[data-seat='{seat}'] .fan:not(.backs) play-card")) for seat in (0, 1)] == dealt
    expect(page.locator("#seed-check")).to_contain_text("The seed matches")
    expect(page.locator("#seed-hashed")).to_have_text(match["seed_hash"])
    assert_accessible(page)

    page.keyboard.press("ArrowRight")
    expect(page.locator("#table")).to_have_attribute("data-side", "dark")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#table")).to_have_attribute("data-side", "light")
    button(page, "The end").click()
    expect(page.locator("[data-seat='0'] play-card")).to_have_count(0)
    page.get_by_role("slider").fill("7")
    expect(page).to_have_url(re.compile(r"\?move=7$"))

    # As if the server had promised one seed during play and shown another afterwards.
    page.evaluate("key => sessionStorage.setItem(key, 'f'.repeat(64))", f"seed-hash {match['id']}")
    page.reload()
    expect(page.locator("#seed-check")).to_contain_text("does not match")
    expect(page.locator("#log p").last).to_contain_text("played Wild and named teal")
    button(page, "Play").click()
    expect(page.get_by_role("log")).to_contain_text("played teal Flip")


def test_a_link_to_a_rounds_last_move_shows_its_end_and_the_next_step_the_deal(server, people, new_page):
    match = deal(people, UNO_FLIP | {"options": {}}, UNO_FLIP_MOVES)
    people[1].ok("POST", f"/matches/{match['id']}/resign")
    page = sit(new_page(server.url), match, f"?move={len(UNO_FLIP_MOVES)}")
    expect(page.get_by_role("heading", name="took round 1")).to_be_visible()
    expect(page.locator(".middle")).to_contain_text("Round 1")
    expect(page.locator(".discards play-card").last).to_have_attribute("face", "green-9")
    expect(page.locator("[data-seat='0'] .name-plate")).to_contain_text("0 cards")
    page.keyboard.press("Enter")
    expect(page.locator(".middle")).to_contain_text("Round 2")
    expect(page).to_have_url(re.compile("deal=next"))
    page.reload()
    expect(page.locator(".middle")).to_contain_text("Round 2")
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_role("heading", name="took round 1")).to_be_visible()


def test_a_replay_shows_both_sides_of_each_hand_or_only_what_one_seat_saw(server, people, new_page):
    match = deal(people, UNO_FLIP)
    views = [person.match(match)["view"] for person in people]
    people[0].ok("POST", f"/matches/{match['id']}/resign")
    page = sit(new_page(server.url, viewport=PHONE), match)
    shows(page, 1)
    for seat in (0, 1):
        assert faces(page.locator(f"[data-seat='{seat}'] .backs play-card")) == views[1 - seat]["backs"][seat]

    page.get_by_label("Whose side").select_option(label=f"As {people[1].name} saw it")
    expect(page).to_have_url(re.compile("seat=1"))
    page.reload()
    shows(page, 1)
    assert faces(page.locator(".near play-card")) == sorted(views[1]["hand"])
    assert faces(page.locator(".others play-card")) == views[1]["backs"][0]
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_an_owner_reads_its_bots_notes_beside_the_moves_and_so_does_whoever_opens_an_arena_file(
    server, people, page_of, tmp_path
):
    bot = people[0].new_bot(unique("noter"))
    match = bot.new_match("me", people[1].name, **UNO_FLIP)
    people[1].ok("POST", f"/matches/{match['id']}/join")
    bot.ok("POST", f"/matches/{match['id']}/moves", {"turn": 0, "action": "play yellow-flip", "note": HOSTILE})
    bot.ok("POST", f"/matches/{match['id']}/resign")
    page = sit(page_of(people[0]), match, "?move=2")
    expect(page.locator("#log p", has_text="played yellow Flip").locator(".note")).to_contain_text(HOSTILE)
    assert_accessible(page)

    export = bot.ok("GET", f"/matches/{match['id']}/export") | {"notes": [{"seq": 2, "seat": 0, "note": "From disk"}]}
    export["seats"][0]["hosted"] = {"allowance": 500_000_000, "move_fuel": [58_140]}
    export["seats"][1] |= {"player": HOSTILE, "hosted": {"allowance": 1, "move_fuel": [HOSTILE]}}
    (file := tmp_path / "lost.json").write_text(json.dumps(export), "utf-16")
    page.goto("/replay")
    assert_accessible(page)
    page.get_by_label("Match file").set_input_files(file)
    button(page, "Open").click()
    shows(page, 1)
    page.keyboard.press("End")
    expect(page.locator("#log .note")).to_contain_text("From disk")
    expect(page.locator("#log .fuel")).to_have_text("58.1 of 500 million fuel")
    expect(page.locator("#verdict")).to_have_text(f"{HOSTILE} won by resignation!")
    page.get_by_label("Whose side").select_option("0")
    expect(page.locator(".backs play-card")).to_have_count(0)
    expect(page.locator(".near play-card")).to_have_count(6)
