"""Classic UNO with the house rules, by clicking."""

import re

from playwright.sync_api import expect

from cardhall.rules import GAMES
from tests.support.browser import PHONE, assert_accessible
from tests.support.scripted import EVERY_HOUSE_RULE, EVERY_HOUSE_RULE_MOVES
from tests.support.tables import button, click_through, deal, moves_made, shows, sit


def test_three_people_play_classic_uno_with_every_house_rule_to_its_end(server, people, page_of):
    people = [*people, server.person("cy")]
    match = deal(people, EVERY_HOUSE_RULE)
    pages = [
        sit(page_of(person, **how), match) for person, how in zip(people, [{}, {"viewport": PHONE}, {}], strict=True)
    ]
    expect(pages[0].get_by_label("Rules at this table").get_by_role("listitem")).to_have_count(6)
    seen = set()
    for seq, (seat, action) in enumerate(EVERY_HOUSE_RULE_MOVES, 1):
        page = pages[seat]
        shows(page, seq)  # before the view is read, since the last click's move may still be on its way
        view = people[seat].match(match)["view"]
        if view["pending"]:
            seen.add("stack taken" if action == "accept" else "stack added to")
            expect(page.locator(".owed")).to_have_text(f"+{view['pending']}owed")
            expect(button(page, f"Take {view['pending']} cards")).to_be_visible()
        else:
            expect(page.locator(".owed")).to_be_hidden()
        if seat != view["current"]:
            seen.add("jump-in")
            expect(page.locator(".jump-in")).to_have_attribute("data-face", view["top"])
            expect(page.locator(".prompt")).to_contain_text("Jump in")
            assert_accessible(page)
        else:
            expect(page.locator(".jump-in")).to_have_count(0)
        click_through(page, action)

    for page in pages:
        expect(page.get_by_role("heading", name="won!")).to_be_visible()
    assert moves_made(server.api, match) == EVERY_HOUSE_RULE_MOVES
    assert seen == {"stack taken", "stack added to", "jump-in"}
    for sentence in ("swapped hands with", "Every hand went to the next player", "jumped in", "The stack is 4 cards"):
        expect(pages[0].get_by_role("log")).to_contain_text(sentence)


def test_one_click_sets_the_family_rules_of_the_chosen_game(server, new_page):
    page = new_page(server.url)
    page.goto("/play?game=flip")
    expect(page.get_by_role("heading", name="House rules")).to_be_hidden()
    page.locator("[name=game][value=uno-flip]").check()
    expect(page.locator("[name=seven_zero]")).to_be_hidden()
    button(page, "Family rules").click()
    page.locator("[name=game][value=uno]").check()
    expect(button(page, "Family rules")).to_have_attribute("aria-pressed", "true")
    assert_accessible(page)
    button(page, "Deal").click()

    expect(page.get_by_label("Rules at this table")).to_contain_text("Jump in")
    id = re.search(r"/matches/(\w+)", page.url)[1]
    assert GAMES["uno"].family_rules.items() <= server.api.ok("GET", f"/matches/{id}")["options"].items()
