"""No address that a browser asks for holds an invitation's secret, so no proxy can log one."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


@pytest.fixture
def watched(server, new_page):
    page, asked = new_page(server.url, allow=["status of 404"]), []
    page.on("request", lambda request: asked.append(request.url.partition("#")[0]))
    return page, asked


def test_a_private_match_is_watched_live_and_replayed_from_its_link(server, watched):
    (page, asked), ada = watched, server.person()
    match = ada.new_match("me", "house:eager", private=True, seed="01" * 32)
    page.goto(f"/matches/{match['id']}#invite={match['invite_token']}")
    page.locator(f"#table[data-seq='{match['seq']}']").wait_for()
    page.locator(f"#table[data-seq='{ada.move(match, 'draw')['seq']}']").wait_for()
    ada.ok("POST", f"/matches/{match['id']}/resign")
    with page.expect_response(lambda response: "/positions" in response.url) as positions:
        page.reload()
    assert positions.value.ok
    assert page.request.get(page.get_by_role("link", name="Export").get_attribute("href")).ok
    assert not [url for url in asked if match["invite_token"] in url]


def test_an_entry_code_is_taken_from_a_link_or_typed(server, watched):
    page, asked = watched
    terms = {"name": "Hidden course", "game": "uno", "format": "swiss", "private": True, "entry_code": "sésame 7b;"}
    path = f"/tournaments/{server.person().ok('POST', '/tournaments', terms)['id']}"
    page.goto(f"{path}/enter#code=wrong")
    expect(page.get_by_role("alert")).to_contain_text("doesn't open")
    page.get_by_label("Entry code").fill(terms["entry_code"])
    page.get_by_role("button", name="Go on").click()
    expect(page.locator("main")).to_contain_text("Hidden course")
    assert not [url for url in asked if "code=" in url]
