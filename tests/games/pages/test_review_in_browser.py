import json
import re

import pytest
from playwright.sync_api import expect

from tests.games.test_reviews import drawn_out
from tests.support.browser import PHONE, assert_accessible
from tests.support.servers import wait_for
from tests.support.tables import button, click_through, shows, sit


def worst_of(person, match):
    wait_for(lambda: person.get(f"/matches/{match['id']}/review").status_code == 200)
    decisions = person.ok("GET", f"/matches/{match['id']}/review")["decisions"]
    return max((each for each in decisions if each["seat"] == 0), key=lambda each: each["loss"])


def test_a_mistake_is_found_and_tried_again_by_keyboard(server, people, new_page):
    match = drawn_out(people[0])
    page = sit(new_page(server.url), match)
    button(page, "Review").press("Enter")
    expect(page.locator("#play-and-luck")).to_contain_text("from the cards", timeout=60_000)
    assert_accessible(page)
    worst = worst_of(people[0], match)
    page.get_by_role("slider").press("ArrowRight")
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", re.compile(r"Move 1\. .*chance: \d+%"))
    page.locator(".mistakes").get_by_role("button", name="Try it again").first.press("Enter")
    expect(page.locator("#remark")).to_contain_text("Your move")
    shows(page, worst["move"])
    expect(page.locator("[data-seat='1'] play-card[face]")).to_have_count(0)
    expect(page.locator(".near .playable").first).to_be_focused()
    page.keyboard.press(worst["played"][0])
    expect(page.locator("#remark")).to_contain_text("That was the mistake")
    page.keyboard.press("Escape")
    expect(page.locator("#remark")).to_contain_text("It was better to play")
    expect(page.locator("[data-seat='1'] play-card[face]").first).to_be_visible()
    expect(page).to_have_url(re.compile(f"move={worst['move'] - 1}&review=0"))
    page.reload()
    expect(page.locator("#remark")).to_contain_text("It was better to play")


def test_a_review_opens_on_the_seat_whose_view_is_shown(server, people, new_page):
    page = new_page(server.url)
    page.goto(f"/matches/{drawn_out(people[0])['id']}?move=2&seat=1")
    button(page, "Review").click()
    expect(page).to_have_url(re.compile("seat=1&review=1"), timeout=60_000)


@pytest.mark.parametrize("game", ["uno", "uno-flip"])
def test_on_a_laptop_the_graph_leaves_room_for_the_table_and_the_log(server, people, new_page, game):
    page = new_page(server.url, viewport={"width": 1200, "height": 850})
    sit(page, drawn_out(people[0], game=game), "?review=0")
    expect(page.locator("#play-and-luck")).to_be_visible(timeout=60_000)
    name, controls = (page.locator(part).bounding_box() for part in (".near .name-plate", ".replay-controls"))
    assert name["y"] + name["height"] <= controls["y"]
    expect(page.locator("#run")).to_be_in_viewport(ratio=1)
    assert page.locator("#log").bounding_box()["height"] > 150


def test_a_file_is_reviewed_on_a_phone(server, people, new_page):
    match, page = drawn_out(people[0]), new_page(server.url, viewport=PHONE)
    export = json.dumps(people[0].ok("GET", f"/matches/{match['id']}/export")).encode()
    people[0].get(f"/matches/{match['id']}/review")
    page.goto("/replay")
    page.get_by_label("Match file").set_input_files({"name": "a.json", "mimeType": "text/json", "buffer": export})
    button(page, "Open").click()
    button(page, "Review").click()
    page.locator("#graph .mark").last.click(timeout=60_000)
    page.locator(".remark").get_by_role("button", name="Try it again").click()
    expect(page.locator("#remark")).to_contain_text("Your move")
    click_through(page, worst_of(people[0], match)["best"])
    expect(page.locator("#remark")).to_contain_text("That's it!")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert_accessible(page)
    button(page, "Back to the review").click()
    box = page.locator("#graph").bounding_box()
    page.get_by_role("slider").click(position={"x": box["width"] / 2, "y": box["height"] - 2})
    shows(page, 7)
