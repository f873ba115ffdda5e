"""A real server with a real mail server and a real OpenID provider."""

import re

import pytest
from oidc_provider_mock import run_server_in_thread
from playwright.sync_api import expect

from tests.support.browser import PHONE, assert_accessible
from tests.support.clients import PASSWORD
from tests.support.mail import mail_server
from tests.support.servers import CARDHALL, Process, clean_environment, serve, wait_for

ADDRESS = "grace@example.edu"


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    with mail_server() as mailbox, run_server_in_thread() as provider:
        settings = {
            "EMAIL_URL": mailbox.url,
            "CARDHALL_OIDC_URL": f"http://localhost:{provider.server_port}",
            "CARDHALL_OIDC_CLIENT_ID": "cards",
            "CARDHALL_OIDC_SECRET": "secret",
            "CARDHALL_OIDC_NAME": "Example College",
        }
        with serve(tmp_path_factory.mktemp("school"), CARDHALL_HOSTING="off", **settings) as server:
            yield server, mailbox


def press(page, name):
    assert_accessible(page)
    page.get_by_role("button", name=name).click()


def test_someone_confirms_an_address_forgets_the_password_and_resets_it(school, new_page):
    server, mailbox = school
    page, sent = new_page(server.url, viewport=PHONE), []
    page.on("request", lambda request: sent.append(request.url))
    page.goto("/signup")
    for label, text in [("Name", "grace"), ("Email", ADDRESS), ("Password", PASSWORD)]:
        page.get_by_label(label).fill(text)
    press(page, "Sign up")
    page.goto(confirmation := wait_for(lambda: mailbox.link_for(ADDRESS)))
    expect(page.get_by_text(f"Is {ADDRESS} the address of grace?")).to_be_visible()
    press(page, "Confirm")
    expect(page.get_by_text("You have confirmed")).to_be_visible()

    page.context.clear_cookies()
    page.goto("/login")
    page.get_by_role("link", name="Forgot your password?").click()
    page.get_by_label("Email").fill(ADDRESS)
    press(page, "Send the link")
    wait_for(lambda: len(mailbox.messages) == 2)
    page.goto(reset := mailbox.link_for(ADDRESS))
    page.get_by_label("New password").fill("nine calm herons")
    press(page, "Save the password")
    expect(page.get_by_role("banner")).to_contain_text("grace")
    assert page.url == f"{server.url}/"
    for link in (confirmation, reset):
        assert link[-20:] not in " ".join(sent), "a proxy would have logged it"


def test_a_guest_signs_up_through_the_provider_and_logs_the_command_in(school, new_page, tmp_path):
    server, _ = school
    page = new_page(server.url, allow=["ERR_FAILED"])
    # The provider's own page asks for a stylesheet from the internet.
    page.route(re.compile(r"^https://"), lambda route: route.abort())
    page.goto("/")
    page.get_by_role("button", name="Play now").first.click()
    page.wait_for_url("**/matches/*")
    table = page.url

    env = clean_environment(CARDHALL_CONFIG=str(tmp_path))
    with Process([*CARDHALL, "login", "--server", server.url], env, tmp_path / "login.log") as command:
        page.goto(wait_for(lambda: re.search(r"^http\S+$", command.output, re.MULTILINE))[0])
        page.get_by_role("link", name="Log in with Example College").click()
        page.locator("input[name=sub]").fill("s1")
        page.get_by_role("button", name="Authorize").click()
        page.get_by_label("Name").fill("heir")
        press(page, "Sign up")
        expect(page.get_by_role("main")).to_contain_text(re.search(r"ch_\w{6}", command.output)[0])
        press(page, "Log it in as heir")
        assert command.popen.wait(60) == 0
        assert f"Logged in to {server.url} as heir" in command.output

    page.goto(table)
    expect(page.get_by_role("button", name="Resign").first).to_be_visible()
