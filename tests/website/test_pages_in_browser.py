import re

from playwright.sync_api import expect

from tests.support.browser import PHONE, WIDE, assert_accessible
from tests.support.clients import PASSWORD, Api
from tests.support.servers import unique, wait_for

HOSTILE = "<img src=x onerror=alert(1)>"
HOUSE = ["house:random", "house:eager", "house:tactician"]
STICKING_OUT = """[...document.querySelectorAll("body *:not(.scroll *, svg *, pre *, .CodeMirror *)")]
  .filter(each => each.getBoundingClientRect().right > innerWidth + 1)
  .slice(0, 6).map(each => `${each.localName}.${each.className}`)"""
ONE_ROUND = {"game": "uno-flip", "options": {"target_score": 1}}


def test_an_author_signs_up_registers_a_bot_enters_it_and_follows_the_tournament(server, new_page):
    organiser, name, title = server.person(), unique("bot"), unique("cup")
    terms = {"name": title, "format": "round_robin", "entrants": HOUSE[:1], "matches_per_pairing": 1, **ONE_ROUND}
    cup = organiser.ok("POST", "/tournaments", terms | {"clock": {"move_seconds": 60}})
    page = new_page(server.url)
    page.goto("/bots")
    page.get_by_role("main").get_by_role("link", name="Sign up").click()
    page.get_by_label("Name").fill(unique("author"))
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign up").click()
    page.get_by_role("heading", name="My bots").wait_for()
    page.get_by_label("Name").fill(name)
    page.get_by_role("button", name="Register").click()
    bot = Api(server.url, name, page.get_by_label("Key").input_value())
    assert_accessible(page)

    expect(page).to_have_url(f"/bots/{name}/secret")
    page.reload()
    expect(page.locator("#connection")).to_contain_text("Offline")
    assert bot.key not in page.content()
    page.get_by_role("button", name=f"Enter {title}").click()
    expect(page.get_by_role("status")).to_contain_text(f"{name} is entered")

    bot.ok("POST", "/play", {})
    organiser.ok("POST", f"/tournaments/{cup['id']}/start")
    bot.play_out(wait_for(lambda: bot.ok("POST", "/play", {"wait": 1})["turns"])[0])
    expect(page.locator("#tournament .heading")).to_contain_text(re.compile(r"Finished.*1 of 1 matches", re.S))
    expect(page.locator("#standings")).to_contain_text(name)


def test_a_newcomer_finds_the_games_in_even_rows_and_a_new_bots_editor_one_click_away(server, page_of):
    page = page_of(server.person())
    page.goto("/")
    for width, rows in ((WIDE["width"], 1), (1000, 2), (PHONE["width"], 4)):
        page.set_viewport_size({"width": width, "height": 800})
        assert len(set(page.locator(".game").evaluate_all("games => games.map(game => game.offsetTop)"))) == rows

    name = unique("bot")
    page.goto("/bots")
    page.get_by_label("Name").fill(name)
    page.get_by_role("button", name="Register").click()
    expect(page).to_have_url(f"/bots/{name}/secret")
    page.get_by_role("link", name="Open the editor").click()
    expect(page.locator(".CodeMirror-code")).to_contain_text("A Cardhall bot")


def test_every_page_is_accessible_fits_a_phone_and_keeps_text_as_text(server, page_of):
    owner = server.person("w" * 22)
    bot = owner.new_bot(unique("W" * 22), version=HOSTILE)
    events = [
        owner.ok("POST", "/tournaments", {"name": HOSTILE, "entrants": entrants, **terms})
        for entrants, terms in [
            (HOUSE, {"format": "round_robin", "game": "flip", "matches_per_pairing": 1}),
            (HOUSE, {"format": "knockout", "matches_per_pairing": 1, **ONE_ROUND}),
            (HOUSE[:2], {"format": "duel", "matches_per_pairing": 4, **ONE_ROUND}),
            ([bot.name], {"format": "swiss", "entry_code": HOSTILE, **ONE_ROUND}),
        ]
    ]
    for event in events[:3]:
        owner.ok("POST", f"/tournaments/{event['id']}/start")
    yearly = {"name": HOSTILE, "cron": "0 0 29 2 *", "tournament": {"format": "swiss", "game": "flip"}}
    schedule = server.admin().ok("POST", "/schedules", yearly)
    crowd = owner.new_match("me", *["house:eager"] * 9, house_delay=30)
    page = page_of(owner, allow=["status of 404"])
    for event in events[:3]:
        wait_for(lambda event=event: owner.ok("GET", f"/tournaments/{event['id']}")["status"] == "finished")
    wait_for(lambda: owner.ok("GET", "/ratings/ledger", game="flip", player="house:eager")["results"])

    # Each with what shows that it is drawn in full.
    pages = {
        "/": "play-card svg",
        f"/tournaments/{events[0]['id']}": ".cross .ahead",
        f"/tournaments/{events[1]['id']}": ".series .through",
        f"/tournaments/{events[2]['id']}": ".plot polyline",
        f"/tournaments/{events[3]['id']}": f"code:text-is('{HOSTILE}')",
        f"/schedules/{schedule['id']}": f"h1:text-is('{HOSTILE}')",
        "/tournaments": f"b:text-is('{HOSTILE}')",
        "/tournaments/new": "select",
        "/ratings/flip": "tbody tr",
        "/players/house:eager?game=flip": ".plot polyline",
        "/bots": f"text={HOSTILE}",
        f"/bots/{bot.name}": f"dd:text-is('{HOSTILE}')",
        f"/bots/{bot.name}/settings": f"[value='{HOSTILE}']",
        f"/matches/{crowd['id']}": "[data-seat='9'] play-card",
        "/matches": ".item",
        "/play": "play-card svg",
        "/rules/uno-flip": "play-card svg",
        "/account": "h1",
        "/login": "h1",
        f"/players/{HOSTILE}": f"text={HOSTILE}",
    }
    too_wide = {}
    for number, (path, landmark) in enumerate(pages.items()):
        page.set_viewport_size(WIDE)
        page.emulate_media(color_scheme="dark" if number % 2 else "light")
        page.goto(path)
        page.locator(landmark).first.wait_for(state="attached")
        assert page.locator("img[onerror]").count() == 0, path
        assert_accessible(page)
        page.set_viewport_size(PHONE)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path
        page.evaluate("document.documentElement.style.fontSize = '200%'")
        if page.evaluate("document.documentElement.scrollWidth") > PHONE["width"]:
            too_wide[path] = page.evaluate(STICKING_OUT)
    assert not too_wide, f"With large text: {too_wide}"
    owner.ok("POST", f"/matches/{crowd['id']}/resign")


def test_the_api_reference_is_drawn(server, new_page):
    page = new_page(server.url)
    page.goto("/api/docs")
    expect(page.locator(".opblock", has_text="/api/v1/play").first).to_be_visible()
