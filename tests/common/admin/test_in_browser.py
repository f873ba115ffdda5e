from playwright.sync_api import expect

from tests.support.browser import assert_accessible
from tests.support.servers import wait_for

MARKUP = "<img src=x onerror=alert(1)>"


def test_an_operator_creates_a_schedule_and_runs_it(server, new_page):
    page, requested = new_page(server.url), []
    page.on("request", lambda request: requested.append(request.url))
    page.clock.install()
    page.goto("/admin/")
    page.locator("[name=username]").fill("admin")
    page.locator("[name=password]").fill(server.admin_password)
    page.get_by_role("button", name="Log in").click()
    expect(page.get_by_text("Active matches")).to_be_visible()
    assert_accessible(page)
    active = page.get_by_role("link", name="Active matches").locator("strong")
    active.evaluate("figure => (figure.textContent = 'old')")
    page.clock.fast_forward(10_000)
    expect(active).not_to_have_text("old")
    expect(page.locator("#stale")).to_be_hidden()
    expect(page.get_by_text("Active matches")).to_be_visible()

    page.get_by_role("link", name="Schedules").click()
    page.get_by_role("link", name="Create a schedule").click()
    page.get_by_label("Name", exact=True).fill(MARKUP)
    expect(page.get_by_label("On", exact=True)).to_be_hidden()
    page.get_by_label("Repeat").select_option("Every week")
    page.get_by_label("On", exact=True).select_option("Friday")
    page.get_by_label("Time zone").fill("Atlantis")
    page.get_by_label("Game", exact=True).select_option("Flip")
    page.get_by_label("Matches per pairing").fill("2")
    for name in ("house:random", "house:eager"):
        page.get_by_role("checkbox", name=name).locator("visible=true").check()
    page.get_by_role("button", name="Create").click()
    expect(page.get_by_text("That is not a time zone")).to_be_visible()
    assert_accessible(page)

    page.get_by_label("Time zone").fill("Europe/Paris")
    page.get_by_role("button", name="Create").click()
    page.wait_for_url(lambda url: not url.endswith("/new"))
    page.goto(f"/admin/tournaments/schedule/{page.url.rpartition('/')[2]}/")
    expect(page.get_by_text("At 18:00 on Friday (Europe/Paris)")).to_be_visible()
    page.get_by_role("link", name="Run now").click()
    expect(page.get_by_role("heading", name=f"Run now: {MARKUP}")).to_be_visible()
    page.get_by_role("button", name="Run now").click()
    page.wait_for_url("**/tournament/*/")

    tournament = page.url.split("/")[-2]
    wait_for(lambda: server.api.ok("GET", f"/tournaments/{tournament}")["status"] == "finished", what="the run")
    page.reload()
    expect(page.get_by_text("2 of 2")).to_be_visible()
    assert page.locator("img[src=x]").count() == 0
    assert [url for url in requested if not url.startswith(server.url)] == []

    page.goto("/admin/")
    page.context.clear_cookies()
    page.clock.fast_forward(10_000)
    expect(page.get_by_text("These figures have stopped updating")).to_be_visible()
