"""Cardhall behind the shipped Caddyfile, over TLS."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.caddy import Caddy
from tests.support.clients import PASSWORD, Api
from tests.support.servers import free_port, serve, unique, wait_for

pytestmark = pytest.mark.deployment


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder, url = tmp_path_factory.mktemp("proxy"), f"https://localhost:{free_port()}"
    with serve(folder, CARDHALL_URL=url) as server, Caddy(folder, url, server.port) as caddy:
        caddy.wait_until_ready(url)
        yield url, caddy


def test_a_browser_logs_in_and_plays_a_table_to_its_end(site, new_page):
    url, _ = site
    ada, bob = (Api(url).sign_up(unique(name)) for name in ("ada", "bob"))
    match = ada.new_match("me", bob.name, options={"max_moves": 8}, seed="01" * 32)
    bob.ok("POST", f"/matches/{match['id']}/join")
    page = new_page(url, ignore_https_errors=True)
    page.goto(f"/login?next=/matches/{match['id']}")
    page.locator("[name=login]").fill(ada.name)
    page.locator("[name=password]").fill(PASSWORD)
    page.locator("[name=password]").press("Enter")

    clicks = 0
    while (match := ada.match(match))["status"] == "active":
        page.locator(f"#table[data-seq='{match['seq']}']").wait_for()  # bob's moves reach it only by the stream
        if action := next((action for action in ("draw", "pass") if action in match["you"]["legal"]), None):
            page.locator(f".choices [data-key='{action}']").click()
            ada.match(match, after=match["seq"], wait=30)
            clicks += 1
        else:
            theirs = bob.match(match)
            bob.move(theirs, "draw" if "draw" in theirs["you"]["legal"] else "pass")
    expect(page.locator("#table")).to_have_attribute("data-seq", str(match["seq"]))
    assert clicks == sum(entry["seat"] == 0 for entry in ada.log(match) if entry["kind"] == "move") > 1


def test_the_proxy_stops_without_waiting_for_open_streams(site):
    """Until it has stopped, the web processes are up and clocks run, though no bot can connect."""
    url, caddy = site
    ada = Api(url).sign_up(unique("ada"))
    match = ada.new_match("me", "open")
    with ada.stream("GET", f"/matches/{match['id']}/stream", timeout=httpx.Timeout(60)):
        caddy.popen.terminate()
        wait_for(lambda: caddy.popen.poll() is not None, 20, "Caddy to stop")  # the stream would stay for minutes
    caddy.start()
    caddy.wait_until_ready(url)


def test_neither_the_proxy_nor_the_server_logs_a_query(tmp_path):
    """The API takes a match's token and an entry code there."""
    url = f"http://localhost:{free_port()}"
    address = f"{url}/api/v1/tournaments/none?entry_code=sesame&token=sesame"
    with serve(tmp_path, CARDHALL_LOG_LEVEL="info") as server, Caddy(tmp_path, url, server.port) as caddy:
        caddy.wait_until_ready(url)
        assert httpx.get(address, headers={"Referer": address}, trust_env=False).status_code == 404
        assert "/api/v1/tournaments/" in server.output
        server.kill()
        assert httpx.get(address, headers={"Referer": address}, trust_env=False, timeout=30).status_code == 503
        caddy.popen.terminate()
        caddy.popen.wait(20)  # so that its log is whole
    assert "sesame" not in caddy.output + server.output
