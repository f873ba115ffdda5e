"""Forms as people use them, in Chromium with its back/forward cache on."""

from playwright.sync_api import expect

from tests.support.browser import assert_accessible, go_back
from tests.support.clients import PASSWORD, Api
from tests.support.servers import unique


def double_clicker(page):
    """The server handles the first click, but the browser never hears of it, as when a second click cuts it off.

    Call it before the page is opened: Chromium can send a request past a route that was added a moment ago.
    """
    first_clicks, lost = [], []

    def lose_the_first(route):
        if route.request.method != "POST" or len(lost) == len(first_clicks):
            return route.fallback()
        cookies = page.context.cookies()
        lost.append(route.fetch(max_redirects=0).status)
        page.context.clear_cookies()
        page.context.add_cookies(cookies)
        return route.fulfill(status=204)

    def double_click(name):
        first_clicks.append(name)
        button = page.get_by_role("button", name=name).first
        with page.expect_response(lambda response: response.status == 204):
            button.click(no_wait_after=True)
        with page.expect_event("load"):
            button.click()
        assert lost[-1] < 400

    page.route("**/*", lose_the_first)
    return double_click


def test_a_new_visitor_double_clicks_play_now_goes_back_and_uses_a_second_tab(server, new_page):
    page = new_page(server.url)
    double_click = double_clicker(page)
    page.goto("/")
    tab = page.context.new_page()
    tab.goto("/")
    double_click("Play now")
    guest = page.request.get("/api/v1/me").json()["name"]

    def matches():
        return len(server.api.ok("GET", "/matches", player=guest)["results"])

    assert matches() == 1
    go_back(page)
    for each, expected in [(page, 2), (tab, 3)]:
        each.get_by_role("button", name="Play now").first.click()
        each.wait_for_url("**/matches/*")
        assert matches() == expected


def test_an_author_double_clicks_sign_up_register_and_revoke(server, new_page):
    page, name = new_page(server.url), unique("bot")
    double_click = double_clicker(page)
    page.goto("/bots")
    page.get_by_role("banner").get_by_role("link", name="Sign up").click()
    page.get_by_label("Name").fill(unique("author"))
    page.get_by_label("Password").fill(PASSWORD)
    double_click("Sign up")
    expect(page).to_have_url("/bots")
    page.get_by_label("Name").fill(name)
    double_click("Register")
    bot = Api(server.url, name, page.get_by_label("Key").input_value())
    assert bot.get("/me").status_code == 200

    page.goto("/account")
    assert_accessible(page)
    page.get_by_role("button", name=f"Revoke {bot.key[:9]}").click()
    page.get_by_role("button", name="Revoke it").locator("visible=true").dblclick()
    expect(page.get_by_role("status")).to_contain_text("is revoked")
    assert bot.get("/me").status_code == 401


def test_run_now_works_again_after_back(server, page_of):
    owner = server.person()
    terms = {"game": "flip", "format": "round_robin", "entrants": ["house:random", "house:eager"]}
    schedule = owner.ok("POST", "/schedules", {"name": unique("league"), "cron": "@daily", "tournament": terms})
    page, runs = page_of(owner), set()
    page.goto(f"/schedules/{schedule['id']}")
    for _ in range(2):
        page.get_by_role("button", name="Run now").dblclick()
        page.wait_for_url("**/tournaments/*")
        runs.add(page.url)
        owner.post(f"/tournaments/{page.url.rpartition('/')[2]}/cancel")
        go_back(page)
    assert len(runs) == len(owner.ok("GET", "/tournaments", schedule=schedule["id"])["results"]) == 2


def test_a_page_goes_on_updating_around_a_form_that_is_being_filled_in(server, page_of):
    owner = server.person()
    second = [owner.new_bot(unique(f"bot{number}")).name for number in range(3)][1]
    cup = owner.ok("POST", "/tournaments", {"name": unique("cup"), "game": "flip", "format": "swiss"})
    page = page_of(owner)
    page.goto(f"/tournaments/{cup['id']}")
    choice = page.locator("[data-live] select[name=bot]")
    choice.select_option(second)
    choice.focus()
    assert "house:eager" not in page.get_by_role("link").all_inner_texts()
    owner.ok("POST", f"/tournaments/{cup['id']}/entries", {"bot": "house:eager"})
    expect(page.get_by_role("link", name="house:eager", exact=True)).to_be_visible()
    expect(choice).to_have_value(second)
    expect(choice).to_be_focused()


def test_a_tab_still_works_when_another_that_opened_with_it_set_the_cookie(server, new_page):
    person, page = server.person(), new_page(server.url)
    page.goto("/login")
    page.context.clear_cookies()
    page.context.new_page().goto("/login")
    page.get_by_label("Name").fill(person.name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    expect(page.get_by_role("banner")).to_contain_text(person.name)
