"""The table on a small phone, by touch."""

from itertools import count

from playwright.sync_api import expect

from cardhall.rules import new_game
from tests.support.scripted import EVERY_HOUSE_RULE, EVERY_HOUSE_RULE_MOVES, UNO_FLIP, UNO_FLIP_MOVES
from tests.support.tables import button, deal, moves_made, shows, sit

# What is left of a phone's screen between its browser's bars.
TOUCH = {"viewport": {"width": 375, "height": 630}, "has_touch": True, "is_mobile": True}


def assert_in_view(page):
    for part in (".near .fan:not(.backs)", ".near .name-plate", ".near .clock", ".discards", ".draw-pile", ".choices"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert page.evaluate("[scrollY, document.documentElement.scrollWidth]") == [0, 375]


def test_all_that_was_done_to_you_since_your_last_turn_is_in_view(server, people, page_of):
    people = [*people, server.person("cy")]
    match = deal(people, EVERY_HOUSE_RULE, EVERY_HOUSE_RULE_MOVES[:7])
    page = sit(page_of(people[2], **TOUCH), match)
    recap = page.locator(".recap")
    expect(recap).to_contain_text("Every hand went to the next player.")
    expect(recap).to_contain_text("swapped hands with you.")
    expect(recap).to_be_in_viewport(ratio=1)
    assert_in_view(page)


def test_two_rows_of_cards_leave_the_pile_the_clock_and_a_shown_hand_in_view(people, page_of):
    match = deal(people, UNO_FLIP, UNO_FLIP_MOVES[:5])
    page = sit(page_of(people[1], **TOUCH), match)
    button(page, "Challenge").tap()
    shows(page, 7)
    people[0].move(people[0].match(match), UNO_FLIP_MOVES[6][1])
    shows(page, 8)
    expect(page.locator(".recap")).to_contain_text(f"{people[0].name} held ")
    assert_in_view(page)
    assert len(set(page.locator(".near .pick").evaluate_all("cards => cards.map(card => card.offsetTop)"))) == 2
    page.locator(".near [data-face='teal-flip']").first.tap(position={"x": 8, "y": 12})
    shows(page, 9)
    assert moves_made(people[0], match) == UNO_FLIP_MOVES[:8]


def test_a_crowded_table_gives_way_to_the_hand(people, page_of):
    match = people[0].new_match("me", *["house:eager"] * 9, options={"hand_size": 10}, seed="5" * 64, house_delay=0)
    page = sit(page_of(people[0], **TOUCH), match)
    expect(page.locator(".near .due")).to_be_visible()
    assert_in_view(page)


def test_a_jump_with_a_seven_asks_for_time_before_it_asks_for_a_seat(people, page_of):
    options = {"jump_in": True, "seven_zero": True}
    seed = next(
        n for n in count() if (game := new_game("uno", 3, n, **options)).to_act == [2] and len(game.legal(0)) > 1
    )
    match = people[0].new_match(
        "me", people[1].name, "house:eager", game="uno", options=options, seed=f"{seed:064x}", house_delay=30
    )
    people[1].ok("POST", f"/matches/{match['id']}/join")
    page = sit(page_of(people[0], **TOUCH), match)
    with page.expect_response("**/hold") as held:
        page.locator(".jump-in").tap(position={"x": 8, "y": 12})
    assert held.value.ok
    page.locator(".choices [data-key='seat 1']").tap()
    expect(page.locator(".recap")).to_contain_text("You jumped in!")
